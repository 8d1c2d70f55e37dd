import csv
import gzip
from decimal import Decimal

import pyoxigraph
import pytest
import rdflib
from hypothesis import example, given, settings
from hypothesis import strategies as st

import factmill
from benchmarks.synthetic_kb import empty_tables
from factmill.kb.cells import defuse
from factmill.kb.export import export
from factmill.kb.rdf.vocabulary import PREFIXES
from tests.kb.sample_kb import FACTS, write_kb

RDF_SUFFIXES = [".nt", ".ttl", ".jsonld"]
AWKWARD = "\"'\\\n\r\t\0 <>{}|^`%#?/.-~:@=,😀é\u2028\x85\ufeffu0"
texts = st.text(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), min_size=1, max_size=12)


def by_oxigraph(path):
    return {quad.triple for quad in pyoxigraph.parse(path=path)}


def values(triples):
    return {tuple(term.value for term in triple) for triple in triples}


def iri(name):
    prefix, local = name.split(":", 1)
    return rdflib.URIRef(PREFIXES[prefix] + local)


@pytest.fixture(scope="module")
def graph(sample_kb):
    with factmill.open(sample_kb) as kb:
        return kb.to_rdflib()


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    with empty_tables(tmp_path_factory.mktemp("tables")) as connection:
        yield connection


def test_direct_triples_have_wikidatas_names_and_typed_values(graph):
    ada, byron = iri("wd:Q7259"), iri("entity:page:enwiki:2")
    assert graph.value(ada, iri("wdt:P19")) == iri("wd:Q84")
    assert graph.value(ada, iri("wdt:P22")) == byron
    assert graph.value(ada, rdflib.RDFS.label) == rdflib.Literal("Ada Lovelace", lang="en")
    assert str(graph.value(ada, rdflib.SKOS.altLabel)) == "Lovelace"
    assert graph.value(iri("wd:Q84"), iri("wdt:P17")) == iri("entity:title:enwiki:United%20Kingdom")
    for subject, relation, value, datatype in [
        (ada, "wdt:P569", "1815-12-10", "xsd:date"),
        (byron, "wdt:P569", "1788-01", "xsd:gYearMonth"),
        (ada, "wdt:P570", "1852", "xsd:gYear"),
        (iri("wd:Q84"), "wdt:P1082", "8866180", "xsd:decimal"),
    ]:
        [found] = graph.objects(subject, iri(relation))
        assert (str(found), found.datatype) == (value, iri(datatype))


def test_a_statement_leads_to_its_sentences_and_their_revisions(graph):
    query = """select ?confidence ?sentence ?url ?revision {
        wd:Q7259 p:P22 [ fm:confidence ?confidence; prov:wasDerivedFrom [
            pr:P1683 ?sentence; pr:P854 ?url; prov:wasQuotedFrom/schema:version ?revision ] ]
    } order by ?revision"""
    rows = [[term.toPython() for term in row] for row in graph.query(query)]
    assert len(rows) == 2
    assert rows[0] == [
        Decimal("0.98"),
        "Lovelace was the daughter of Lord Byron.",
        "https://en.wikipedia.org/wiki/Ada_Lovelace?oldid=500",
        500,
    ]


def test_only_accepted_facts_are_statements(graph):
    facts = {iri(f"fact:{fact_id}") for fact_id in FACTS}
    assert set(graph.subjects(rdflib.RDF.type, iri("wikibase:Statement"))) == facts
    assert set(graph.subjects(rdflib.PROV.wasDerivedFrom)) == facts


@settings(max_examples=20)
@given(name=texts, sentence=texts, url=texts)
@example(name="-a.", sentence='\\u0041\\"\\n """ \\', url="a b>")
@example(name="AC/DC 😀", sentence="\\\\u00e9\r\n\0", url="東京#%E6")
def test_both_parsers_read_any_text_back_from_every_syntax(
    tables, tmp_path_factory, name, sentence, url
):
    folder, url = tmp_path_factory.mktemp("any"), f"https://example.org/{url}"
    for statement in [
        "documents by name select $1 doc_id, $1 title, $3 url, $2 wiki, 1 revision",
        "entities by name select $1 entity_id, $1 as label, $2 as type, $3 qid, $1 doc_id",
        "facts by name select $1 fact_id, $1 subject_id, $1 object_id, $2 relation_id, $3 relation",
        "evidence by name select $1 fact_id, $1 doc_id, $2 sentence where $3 > ''",
    ]:
        tables.execute(f"truncate {statement.split()[0]}")
        tables.execute(f"insert into {statement}", [name, sentence, url])
    readings = []
    for suffix in RDF_SUFFIXES:
        export(tables, path := folder / f"kb{suffix}")
        readings.append(by_oxigraph(path))
        assert {tuple(map(str, triple)) for triple in rdflib.Graph().parse(path)} == values(
            readings[-1]
        )
    assert readings[0] == readings[1] == readings[2]
    said = {(predicate, object) for _, predicate, object in values(readings[0])}
    for predicate, text in [("rdfs:label", name), ("pr:P1683", sentence), ("schema:url", url)]:
        assert (str(iri(predicate)), text) in said


def test_the_syntaxes_agree_and_gzip_changes_nothing(sample_kb, tmp_path):
    with factmill.open(sample_kb) as kb:
        for suffix in [*RDF_SUFFIXES, ".NT.gz"]:
            kb.export(tmp_path / f"kb{suffix}")
    nt, ttl, jsonld = (by_oxigraph(tmp_path / f"kb{suffix}") for suffix in RDF_SUFFIXES)
    lines = (tmp_path / "kb.nt").read_bytes()
    assert nt == ttl == jsonld
    assert len(nt) == lines.count(b"\n")
    assert gzip.decompress((tmp_path / "kb.NT.gz").read_bytes()) == lines


def test_an_empty_kb_is_an_empty_graph(tmp_path):
    write_kb(tmp_path, {})
    with factmill.open(tmp_path) as kb:
        for suffix in RDF_SUFFIXES:
            kb.export(path := tmp_path / f"kb{suffix}")
            assert len(by_oxigraph(path)) == len(rdflib.Graph().parse(path)) == 0


def test_decades_are_text_and_a_value_can_be_a_subject(tmp_path):
    sixties = {"entity_id": "date:196", "label": "1960s", "value": "1960", "value_type": "date"}
    fact = {"fact_id": "f", "subject_id": "date:196", "relation_id": "P1", "object_id": "date:196"}
    tables = {"entities": [sixties | {"precision": "decade"}], "facts": [fact]}
    write_kb(tmp_path, tables | {"documents": [{"doc_id": "d", "wiki": "jawiki"}]})
    graph = factmill.open(tmp_path).to_rdflib()
    for predicate in ("wdt:P1", "rdfs:label"):
        found = graph.value(iri("entity:date:196"), iri(predicate))
        assert found == rdflib.Literal("1960s", lang="ja")


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_has_each_fact_once_with_a_sentence(sample_kb, tmp_path):
    factmill.open(sample_kb).export(tmp_path / "new folder/it's.csv")
    rows = read_csv(tmp_path / "new folder/it's.csv")
    assert sorted(row["fact_id"] for row in rows) == sorted(FACTS)
    [row] = (row for row in rows if row["fact_id"] == "father")
    assert (row["subject_qid"], row["object"]) == ("Q7259", "Lord Byron")
    assert row["sentence"] == "Lovelace was the daughter of Lord Byron."


@settings(max_examples=20)
@given(st.lists(texts, max_size=20))
@example(["=1+1", "+A1", "-2+3", "@SUM(1)", " \t=1", "＝1", "-5", "-0044-03-15", "a=b", "-1\n"])
def test_csv_cells_are_defused_as_on_standard_output(tables, tmp_path_factory, subjects):
    tables.execute("truncate facts")
    tables.execute("insert into facts by name select unnest(?::text[]) as subject", [subjects])
    export(tables, path := tmp_path_factory.mktemp("csv") / "kb.csv")
    assert [row["subject"] for row in read_csv(path)] == [defuse(s) for s in sorted(subjects)]


@pytest.mark.parametrize("name", ["kb.xml", "kb.gz", "kb"])
def test_an_unknown_format_is_refused_and_the_file_kept(sample_kb, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(factmill.FactmillError, match=r"\.nt, \.ttl, \.jsonld, \.csv"):
        factmill.open(sample_kb).export(tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
