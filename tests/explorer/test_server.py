import shutil
import time
from urllib.parse import urlencode

import pytest

from factmill.cli.main import main
from factmill.explorer import console, keeper
from tests.explorer.serving import request, serving
from tests.kb.sample_kb import PAGES, write_kb


@pytest.fixture(scope="module")
def server(sample_kb):
    with serving(sample_kb) as running:
        yield running


def get(server, name, **params):
    status, answer = request(server, f"/api/{name}?{urlencode(params)}")
    assert status == 200, answer
    return answer


def ask(server, query, language="sql"):
    return request(server, "/api/query", {"language": language, "query": query})[1]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("LOVEL", ["Ada Lovelace"]),
        ("lovelace, ádá", ["Ada Lovelace"]),
        ("countess", ["Ada Lovelace"]),
        ("q84", ["London"]),
        ("lo", ["Ada Lovelace", "London", "Lord Byron"]),
        ("ondon", []),
        ("'; --", []),
    ],
)
def test_search(server, text, labels):
    assert [hit["label"] for hit in get(server, "search", text=text)["hits"]] == labels


def test_an_entity_has_its_facts_both_ways_and_its_losers(server):
    ada = get(server, "entity", id="page:enwiki:1")
    shown = {side: [fact["fact_id"] for fact in ada[side]] for side in ("incoming", "lost")}
    assert shown == {"incoming": ["child"], "lost": ["wrong"]}
    assert [fact["fact_id"] for fact in ada["outgoing"]] == ["born", "died", "father", "place"]
    assert ada["summary"] == " ".join(PAGES["Ada Lovelace"])


def test_a_conflict_has_each_sides_own_sentence(server):
    [pair] = get(server, "conflicts")["pairs"]
    quoted = [side["documents"][0]["excerpts"][0]["text"] for side in pair]
    assert quoted == [PAGES["Lord Byron"][1], PAGES["Ada Lovelace"][0]]
    assert get(server, "conflicts", reason="cycle")["pairs"] == []


def test_lists_and_the_overview(server):
    assert [fact["object"] for fact in get(server, "facts", relation_id="P569")["facts"]] == [
        "1815-12-10",
        "1788-01",
    ]
    overview = get(server, "overview")
    assert overview["histogram"][-1] == {"bin": 19, "facts": 4}
    assert overview["changes"] == [{"change": "added", "facts": 1}]


def test_it_listens_on_loopback_only(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:80"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_and_host_names_are_refused(server, headers):
    for path, body in [("/", None), ("/api/overview", None), ("/api/sample", {"size": 1})]:
        assert request(server, path, body, headers)[0] == 403


def test_a_tunnel_is_let_through(server):
    headers = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert request(server, "/", None, headers)[0] == 200


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/../server.py", None, None, 404),
        ("/api/close", None, None, 404),
        ("/api/sample?size=1", None, None, 404),
        ("/api/sample", {"size": 1}, {"Content-Type": "text/plain"}, 400),
        ("/api/sample", {"size": 1}, {"Content-Length": "9999999"}, 400),
        ("/api/sample", [1], None, 400),
        ("/api/decide", {"id": "born", "verdict": "maybe"}, None, 400),
        ("/api/entity", None, None, 400),
        ("/api/entity?id=nobody", None, None, 400),
        ("/api/fact?id=%27%00", None, None, 400),
        ("/api/facts?page=-1", None, None, 400),
    ],
)
def test_faulty_requests(server, path, body, headers, status):
    assert request(server, path, body, headers)[0] == status


def test_the_box_answers_both_languages_and_cuts_long_results(server):
    assert ask(server, "select count(*) from facts")["result"]["rows"] == [[8]]
    assert ask(server, "select ?o { ?s wdt:P570 ?o }", "sparql")["result"]["rows"] == [["1852"]]
    long = ask(server, "from range(1000000000)")["result"]
    assert (len(long["rows"]), long["more"]) == (console.ROWS, True)


@pytest.mark.parametrize(
    "query",
    [
        "from read_text('{file}')",
        "from '{file}'",
        "from glob('{folder}/*')",
        "from read_blob('{kb}/kb.duckdb')",
        "copy facts to '{folder}/out.csv'",
        "explain analyze copy facts to '{folder}/out.csv'",
        "attach '{folder}/new.duckdb'",
        "select 1; create temp table facts as select 1",
        "set enable_external_access = true",
        "from enable_logging(storage = 'file', storage_path = '{folder}/log')",
        "delete from facts",
    ],
)
def test_the_box_reads_no_file_and_writes_nothing(server, sample_kb, tmp_path, query):
    (file := tmp_path / "private.csv").write_text("a\n1")
    assert "error" in ask(server, query.format(file=file, folder=tmp_path, kb=sample_kb))
    assert [*tmp_path.iterdir()] == [file]


def test_a_runaway_query_is_stopped(server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(console, "SECONDS", 0.1)
        query = "select (count(*) as ?n) { ?a ?b ?c. ?d ?e ?f. ?g ?h ?i. ?j ?k ?l. ?m ?o ?p }"
        assert "stopped" in ask(server, query, "sparql")["error"]
    assert ask(server, "select 1")["result"]["rows"] == [[1]]


def test_it_follows_an_update_even_to_an_empty_kb(sample_kb, tmp_path, monkeypatch):
    monkeypatch.setattr(keeper, "SECONDS_BETWEEN_LOOKS", 0.02)
    kb = shutil.copytree(sample_kb, tmp_path / "kb", symlinks=True)
    with serving(kb) as server:
        assert ask(server, "select count(*) from facts")["result"]["rows"] == [[8]]
        write_kb(kb, {}, number=2)
        deadline = time.monotonic() + 60
        while get(server, "overview")["generation"] == 1 and time.monotonic() < deadline:
            time.sleep(0.05)
        assert get(server, "search", text="ada")["hits"] == get(server, "conflicts")["pairs"] == []
        assert ask(server, "select count(*) from facts")["result"]["rows"] == [[0]]


def test_a_port_in_use_is_named(server, sample_kb, capsys):
    port = server.server_address[1]
    assert main(["explore", str(sample_kb), "--port", str(port)]) == 1
    assert f"cannot listen on port {port}" in capsys.readouterr().err
