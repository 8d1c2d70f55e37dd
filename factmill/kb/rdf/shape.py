"""Which triples a KB has, in any syntax. docs/rdf.md lists them."""

from dataclasses import dataclass

from factmill.kb.rdf import terms
from factmill.kb.rdf.syntaxes import Syntax


@dataclass(frozen=True)
class Shape:
    syntax: Syntax
    language: str

    def preparation(self) -> str:
        """Makes the temporary tables that `queries` read."""
        return f"""
            create temp table things as {terms.entity_terms(self.syntax, self.language)};
            create temp table predicates as {terms.relation_terms(self.syntax)};
            create temp table versions as {terms.document_terms(self.syntax)};
            create temp view cited as
                select evidence.*, versions.iri as document, permalink,
                    concat(version, ':', start_char, '-', end_char) as span
                from evidence semi join facts using (fact_id) join versions using (doc_id);
        """

    def queries(self) -> list[str]:
        """Each gives the text of one kind of node, in the same order on every run."""
        kinds = self._properties, self._items, self._aliases, self._statements
        return [kind() for kind in (*kinds, self._citations, self._quotes, self._articles)]

    def _properties(self) -> str:
        resource = self.syntax.resource
        node = self._node(
            "iri",
            {
                "rdf:type": self._constant("wikibase:Property"),
                "rdfs:label": self._text("relation"),
                "wikibase:directClaim": resource("direct"),
                "wikibase:claim": resource("claim"),
                "wikibase:statementProperty": resource("statement"),
            },
        )
        return f"select {node} from predicates order by relation_id"

    def _items(self) -> str:
        node = self._node(
            "iri",
            {
                "rdf:type": self._constant("wikibase:Item"),
                "rdfs:label": self._text("label"),
                "fm:type": self.syntax.string("type"),
            },
        )
        # A literal cannot be a subject, so a date or number that is one needs a node too.
        return f"""
            select {node} from (
                from things where not is_value or entity_id in (select subject_id from facts)
                order by entity_id
            )
        """

    def _aliases(self) -> str:
        return f"""
            select {self._node("iri", {"skos:altLabel": self._text("text")})} from (
                select distinct iri, text from mentions join things using (entity_id)
                where link_method in ('subject', 'link') and text != label and not is_value
                order by all
            )
        """

    def _statements(self) -> str:
        syntax = self.syntax
        claim = syntax.node("s", [("direct", "o"), ("claim", syntax.resource("iri"))])
        statement = self._node(
            "iri",
            {
                "rdf:type": self._constant("wikibase:Statement"),
                "statement": "o",
                "fm:unit": syntax.string("unit"),
                "fm:confidence": syntax.typed("confidence::decimal(7, 6)", "xsd:decimal"),
                "fm:support": syntax.typed("support", "xsd:integer"),
                "fm:derivedBy": syntax.string("derived_by"),
                "fm:review": syntax.string("review"),
                "fm:referenceStatus": syntax.string("reference_status"),
            },
        )
        return f"""
            select concat({claim}, {statement}) from (
                select *, {terms.own_iri(syntax, "fact", "fact_id")} as iri from (
                    select fact_id, relation_id, confidence, support, derived_by, review,
                        reference_status, s.iri as s, o.term as o, o.unit, direct, claim, statement
                    from facts
                    join things s on s.entity_id = subject_id
                    join things o on o.entity_id = object_id
                    join predicates using (relation_id)
                    order by s, relation_id, fact_id
                )
            )
        """

    def _citations(self) -> str:
        syntax = self.syntax
        quote = syntax.resource(syntax.iri("quote", "span"))
        node = self._node(terms.own_iri(syntax, "fact", "fact_id"), {"prov:wasDerivedFrom": quote})
        return f"select {node} from (select fact_id, span from cited order by all)"

    def _quotes(self) -> str:
        syntax = self.syntax
        node = self._node(
            syntax.iri("quote", "span"),
            {
                "rdf:type": self._constant("wikibase:Reference"),
                "pr:P1683": self._text("sentence"),  # quotation
                "pr:P854": "permalink",  # reference URL
                "prov:wasQuotedFrom": syntax.resource("document"),
                "fm:start": syntax.typed("start_char", "xsd:integer"),
                "fm:end": syntax.typed("end_char", "xsd:integer"),
            },
        )
        return f"""
            select {node} from (
                select distinct span, sentence, permalink, document, start_char, end_char
                from cited order by span
            )
        """

    def _articles(self) -> str:
        node = self._node(
            "iri",
            {
                "rdf:type": self._constant("schema:Article"),
                "schema:name": self._text("title"),
                "schema:version": self.syntax.typed("revision", "xsd:integer"),
                "schema:url": "address",
                "schema:about": self.syntax.resource("topic"),
            },
        )
        return f"""
            select {node} from (
                select versions.*, things.iri as topic from versions left join things using (doc_id)
                order by doc_id, topic
            )
        """

    def _node(self, subject_sql: str, objects: dict[str, str]) -> str:
        """A key is a prefixed name, or else the column that holds the predicate."""
        properties = [(self.syntax.name(p) if ":" in p else p, o) for p, o in objects.items()]
        return self.syntax.node(subject_sql, properties)

    def _constant(self, name: str) -> str:
        return self.syntax.resource(self.syntax.name(name))

    def _text(self, text_sql: str) -> str:
        return self.syntax.text(text_sql, self.language)
