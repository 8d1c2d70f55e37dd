import shutil
import socket

import pytest

import factmill
from factmill.kb.rdf import sparql
from tests.kb.sample_kb import write_kb


def rows(kb, query):
    columns, found = sparql.as_result(kb.sparql(query))
    return [dict(zip(columns, row, strict=True)) for row in found]


@pytest.fixture(scope="module")
def kb(sample_kb):
    with factmill.open(sample_kb) as opened:
        yield opened


def test_select_gives_plain_values(kb):
    query = """select ?who ?born (year(?born) as ?year) ?confidence ?nothing (false as ?no) {
        ?who rdfs:label "Ada Lovelace"@en; p:P569 [ps:P569 ?born; fm:confidence ?confidence] }"""
    assert rows(kb, query) == [
        {"who": "http://www.wikidata.org/entity/Q7259", "born": "1815-12-10", "year": 1815}
        | {"confidence": 0.99, "nothing": None, "no": False}
    ]


def test_ask_and_construct(kb):
    assert rows(kb, "ask { wd:Q7259 wdt:P19 wd:Q84 }") == [{"ask": True}]
    [triple] = rows(kb, "construct where { ?s wdt:P570 ?o }")
    assert triple["object"] == "1852"


def test_a_query_may_declare_a_known_prefix_its_own_way(kb):
    assert not kb.sparql("prefix wd: <urn:other:> ask { wd:Q7259 ?p ?o }")


def test_the_store_is_loaded_once_for_each_generation(tmp_path, monkeypatch):
    def commit(label, number):
        write_kb(tmp_path, {"entities": [{"entity_id": "e", "label": label}]}, number)

    query = "select ?label { ?s rdfs:label ?label }"
    commit("Ada", 1)
    before = factmill.open(tmp_path)
    assert rows(before, query) == [{"label": "Ada"}]
    late = factmill.open(tmp_path)
    commit("Byron", 2)
    shutil.rmtree(tmp_path / "generations/1")
    assert rows(factmill.open(tmp_path), query) == [{"label": "Byron"}]
    assert rows(before, query) == rows(late, query) == [{"label": "Ada"}]
    monkeypatch.delattr(sparql, "_load")
    assert rows(factmill.open(tmp_path), query) == [{"label": "Byron"}]
    assert len([*(tmp_path / "kb.oxigraph").iterdir()]) == 1


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <URL> { ?s ?p ?o }",
        "?a ?b 1.sErViCe silent<URL>{}",
        "filter(1<2)SERVICE<URL>{}",
        "optional { service # why not\n here: { ?s ?p ?o } }",
    ],
)
def test_service_is_refused_before_any_call(kb, pattern):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(factmill.FactmillError, match="SERVICE is not supported"):
            kb.sparql(f"prefix here: <{url}> select * {{ {pattern.replace('URL', url)} }}")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_service_is_an_ordinary_word_elsewhere(kb):
    query = 'select ?service { bind("SERVICE <x> {}" as ?service) } # service'
    assert rows(kb, query) == [{"service": "SERVICE <x> {}"}]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("select * { ?s ?p }", "error at 1:19"),
        ("select * { ?service ?p }", "error at 1:24"),
        ("select * { ?s foaf:name ?o }", "unknown prefix foaf$"),
        ("delete where { ?s ?p ?o }", "SELECT, ASK, CONSTRUCT or DESCRIBE"),
        ("select (<urn:f>(1) as ?x) {}", "urn:f"),
    ],
)
def test_errors_name_the_cause(kb, query, cause):
    with pytest.raises(factmill.FactmillError, match=cause):
        kb.sparql(query)
