"""The RDF terms that stand for entities, relations and documents, as SQL over a KB's tables."""

from factmill.kb.engine import literal
from factmill.kb.rdf.syntaxes import Syntax

_DATATYPES = {  # By a value's precision, or else its type.
    "day": ("xsd:date", r"-?\d{4,}-\d\d-\d\d"),
    "month": ("xsd:gYearMonth", r"-?\d{4,}-\d\d"),
    "year": ("xsd:gYear", r"-?\d{4,}"),
    "number": ("xsd:decimal", r"-?\d+(\.\d+)?"),
}
_URL_PART = r"([\w.~!$&'()*+,;=:@/?\p{L}\p{N}-]|%[[:xdigit:]]{2})*"
_WELL_FORMED_URL = literal(rf"https?://[\w.-]+(:\d+)?([/?]{_URL_PART})?(#{_URL_PART})?")

LANGUAGE = r"""
    select coalesce(min(language), 'en') from (
        select regexp_extract(wiki, '^([a-z]{2,3})(_[a-z_]+)?wik', 1) as language
        from documents group by language order by count(*) desc, language limit 1
    ) where language != ''
"""
"""The language of most documents. Those from outside a wiki are taken to be English."""


def own_iri(syntax: Syntax, prefix: str, id_sql: str) -> str:
    return syntax.iri(prefix, _encode(id_sql))


def entity_terms(syntax: Syntax, language: str) -> str:
    """Each entity's `iri`, and the `term` that stands for it as an object."""
    values = " ".join(
        f"""when coalesce("precision", value_type) = '{kind}'
            and regexp_full_match(value, '{form}') then {syntax.typed("value", datatype)}"""
        for kind, (datatype, form) in _DATATYPES.items()
    )
    return rf"""
        select entity_id, label, type, doc_id, unit, value_type is not null as is_value,
            if(regexp_full_match(qid, 'Q\d+'),
                {syntax.iri("wd", "qid")}, {syntax.iri("entity", "local")}) as iri,
            case when not is_value then {syntax.resource("iri")} {values}
                else {syntax.text("label", language)} end as term
        from (select *, {_encode("entity_id")} as local from entities)
    """


def relation_terms(syntax: Syntax) -> str:
    """Each relation's `iri`, and its `direct`, `claim` and `statement` predicates."""

    def either(wikidata: str, own: str) -> str:
        iris = syntax.iri(wikidata, "relation_id"), own_iri(syntax, own, "relation_id")
        return rf"if(regexp_full_match(relation_id, 'P\d+'), {', '.join(iris)})"

    return f"""
        select *, {either("wd", "fmr")} as iri, {either("wdt", "fmt")} as direct,
            {either("p", "fmp")} as claim, {either("ps", "fmps")} as statement
        from (select distinct relation_id, relation from facts)
    """


def document_terms(syntax: Syntax) -> str:
    """Each document's `iri` at its revision, its `address` and that revision's `permalink`."""

    def url(url_sql: str) -> str:
        resource = syntax.resource(syntax.url(url_sql))
        well_formed = f"regexp_full_match({url_sql}, {_WELL_FORMED_URL})"
        return f"if({well_formed}, {resource}, {syntax.string(url_sql)})"

    return f"""
        select doc_id, title, revision, version, {syntax.iri("doc", "version")} as iri,
            {url("url")} as address, {url("revision_url")} as permalink
        from (
            select *, concat({_encode("doc_id")}, ':r' || revision) as version,
                case when wiki is not null
                    then url || if(contains(url, '?'), '&', '?') || 'oldid=' || revision
                end as revision_url
            from documents
        )
    """


def _encode(id_sql: str) -> str:
    return f"replace(url_encode({id_sql}), '%3A', ':')"
