"""The queries in the docs run, and give the right rows on the sample KB."""

import re
from pathlib import Path

import pyoxigraph
import pytest

import factmill
from factmill.kb.rdf.sparql import as_result
from factmill.kb.rdf.vocabulary import PREFIXES

DOCS = Path(__file__).parents[2] / "docs"
DAUGHTER = "Lovelace was the daughter of Lord Byron."
BORN_1816 = "His daughter Ada Lovelace was born in 1816."
# How many rows, and how the last one starts.
SQL_ANSWERS = [
    (4, ("date of death", "1852", 0.9)),
    (2, ("Lord Byron", 501, BORN_1816)),
    (1, ("Ada Lovelace", "PER", "Q7259")),
    (1, ("Ada Lovelace", "London", "United Kingdom")),
    (8, ("United Kingdom", 3)),
    (1, ("Ada Lovelace", "1815-12-10", "day")),
    (1, ("Ada Lovelace", "father", "Lord Byron", 2)),
    (1, ("Ada Lovelace", "date of birth", "1816", "1815-12-10", "single_valued", BORN_1816)),
    (2, ("Q7259", "Ada Lovelace", "P19", "place of birth", "London", "Q84")),
    (1, ("added", "London", "population")),
]
SPARQL_ANSWERS = [
    (1, ("Ada Lovelace", "United Kingdom")),
    (1, ("Lord Byron", "1788-01")),
    (2, ("Lord Byron", 0.98, BORN_1816, "Lord Byron", 501)),
]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture(scope="module")
def kb(sample_kb):
    with factmill.open(sample_kb) as opened:
        yield opened


@pytest.mark.parametrize(
    ("language", "query", "answer"),
    [("sql", *pair) for pair in zip(blocks("queries.md", "sql"), SQL_ANSWERS, strict=True)]
    + [("sparql", *pair) for pair in zip(blocks("rdf.md", "sparql"), SPARQL_ANSWERS, strict=True)],
    ids=range(len(SQL_ANSWERS + SPARQL_ANSWERS)),
)
def test_query(kb, language, query, answer):
    rows = kb.sql(query).fetchall() if language == "sql" else [*as_result(kb.sparql(query)).rows]
    assert (len(rows), rows[-1][: len(answer[1])]) == answer


def test_the_triples_shown_are_exported(kb):
    [shown] = blocks("rdf.md", "turtle")
    header = "".join(f"@prefix {prefix}: <{iri}> ." for prefix, iri in PREFIXES.items())
    triples = {
        quad.triple for quad in pyoxigraph.parse(header + shown, pyoxigraph.RdfFormat.TURTLE)
    }
    assert len(triples) > 20
    assert not triples - set(kb.sparql("construct where { ?s ?p ?o }"))
