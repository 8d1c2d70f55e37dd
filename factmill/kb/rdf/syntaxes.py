"""N-Triples, Turtle and JSON-LD as SQL, so that DuckDB writes them with no Python per triple.

Arguments named `*_sql` and all results are SQL expressions. NULL stands for "no such term".
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence

from factmill.kb.engine import literal
from factmill.kb.rdf.vocabulary import PREFIXES

Properties = Sequence[tuple[str, str]]
"""Predicates and objects. The first object is never NULL."""


class Syntax(ABC):
    header = ""
    footer = ""

    @abstractmethod
    def spell(self, name: str) -> str:
        """A fixed name, such as `rdfs:label`, as it stands in the file."""

    @abstractmethod
    def iri(self, prefix: str, local_sql: str) -> str:
        """An IRI in a namespace. The local part is already percent-encoded."""

    @abstractmethod
    def url(self, url_sql: str) -> str:
        """An IRI that is given whole."""

    @abstractmethod
    def resource(self, iri_sql: str) -> str:
        """An IRI in the place of an object."""

    @abstractmethod
    def text(self, text_sql: str, language: str) -> str: ...

    @abstractmethod
    def typed(self, value_sql: str, datatype: str) -> str:
        """A number or date, which needs no escaping."""

    @abstractmethod
    def node(self, subject_sql: str, properties: Properties) -> str:
        """All that is said of one subject, in whole lines."""

    def name(self, name: str) -> str:
        return literal(self.spell(name))

    def string(self, text_sql: str) -> str:
        # JSON's escapes are a subset of those of N-Triples and Turtle.
        return f"to_json({text_sql})::varchar"


class NTriples(Syntax):
    def spell(self, name: str) -> str:
        prefix, _, local = name.partition(":")
        return f"<{PREFIXES[prefix]}{local}>"

    def iri(self, prefix: str, local_sql: str) -> str:
        return _around(f"<{PREFIXES[prefix]}", local_sql, ">")

    def url(self, url_sql: str) -> str:
        return _around("<", url_sql, ">")

    def resource(self, iri_sql: str) -> str:
        return iri_sql

    def text(self, text_sql: str, language: str) -> str:
        return f"({self.string(text_sql)} || '@{language}')"

    def typed(self, value_sql: str, datatype: str) -> str:
        return _around('"', value_sql, f'"^^{self.spell(datatype)}')

    def node(self, subject_sql: str, properties: Properties) -> str:
        lines = (_if_any(o, subject_sql, "' '", p, "' '", o, "' .\n'") for p, o in properties)
        return f"concat({', '.join(lines)})"


class Turtle(NTriples):
    header = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items()) + "\n"

    def spell(self, name: str) -> str:
        return name

    def iri(self, prefix: str, local_sql: str) -> str:
        can_be_short = f"regexp_full_match({local_sql}, '[\\w%:]([\\w%:.-]*[\\w%:-])?')"
        return f"if({can_be_short}, '{prefix}:' || {local_sql}, {super().iri(prefix, local_sql)})"

    def node(self, subject_sql: str, properties: Properties) -> str:
        pairs = ", ".join(_if_any(o, p, "' '", o) for p, o in properties)
        return f"concat({subject_sql}, ' ', concat_ws(' ;\n    ', {pairs}), ' .\n')"


class JsonLd(Syntax):
    header = f'{{"@context": {json.dumps(PREFIXES, indent=1)},\n"@graph": [\n'
    footer = "{}]}\n"  # JSON wants something after the last comma, and an empty node says nothing.

    def spell(self, name: str) -> str:
        return f'"{name}"'

    def iri(self, prefix: str, local_sql: str) -> str:
        return _around(f'"{prefix}:', local_sql, '"')

    def url(self, url_sql: str) -> str:
        return _around('"', url_sql, '"')

    def resource(self, iri_sql: str) -> str:
        return _around('{"@id":', iri_sql, "}")

    def text(self, text_sql: str, language: str) -> str:
        return _around('{"@value":', self.string(text_sql), f',"@language":"{language}"}}')

    def typed(self, value_sql: str, datatype: str) -> str:
        return _around('{"@value":"', value_sql, f'","@type":"{datatype}"}}')

    def node(self, subject_sql: str, properties: Properties) -> str:
        pairs = ", ".join(_if_any(o, "','", p, "':'", o) for p, o in properties)
        return f"""concat('{{"@id":', {subject_sql}, {pairs}, '}},\n')"""


SYNTAXES: dict[str, Syntax] = {".nt": NTriples(), ".ttl": Turtle(), ".jsonld": JsonLd()}


def _around(before: str, value_sql: str, after: str) -> str:
    return f"({literal(before)} || {value_sql} || {literal(after)})"


def _if_any(object_sql: str, *parts_sql: str) -> str:
    return f"case when {object_sql} is not null then concat({', '.join(parts_sql)}) end"
