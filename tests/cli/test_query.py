import io
import json
import subprocess
import sys

import pytest

from factmill.cli.main import main

BIRTHPLACES = "select subject, object from facts where relation = 'place of birth'"


def test_sql_loads_no_heavy_library(sample_kb):
    code = "import sys; from factmill.cli.main import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", code, "query", sample_kb, BIRTHPLACES]
    *table, modules = subprocess.check_output(command, text=True).splitlines()
    assert table == ["subject       object", "------------  ------", "Ada Lovelace  London"]
    assert not {"torch", "ray", "rdflib", "pyoxigraph", "pyarrow", "numpy"} & {*modules.split()}


def test_sparql_from_a_file_that_windows_saved(sample_kb, capsys, monkeypatch):
    query = "\ufeffselect ?born\r\n{ wd:Q7259 wdt:P569 ?born }\r\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(query.encode())))
    assert main(["query", str(sample_kb), "--sparql", "-", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out) == [{"born": "1815-12-10"}]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("select * from fact", 'Did you mean "facts"?'),
        ("select subjet from facts", '"subject"'),
        ("selec 1", "syntax error"),
        ("select subject::int from facts", "Could not convert"),
        ("drop table facts", "read-only"),
        ("-- nothing", "empty"),
        ("select ?s where { ?s ?p ?o }", "--sparql"),
    ],
)
def test_a_faulty_query_gets_one_line(sample_kb, capsys, query, cause):
    assert main(["query", str(sample_kb), query]) == 1
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert cause in error


def test_export(sample_kb, tmp_path):
    assert main(["export", str(sample_kb), "--out", str(tmp_path / "kb.ttl")]) == 0
    assert "wd:Q7259 wdt:P19 wd:Q84" in (tmp_path / "kb.ttl").read_text()
