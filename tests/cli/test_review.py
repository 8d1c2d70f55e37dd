import json
import sys

import pytest

import factmill
from factmill.cli.main import main
from factmill.kb.storage import open_storage
from factmill.kb.writer import open_writer
from tests.kb.review.stored_kb import ADA, BYRON, commit_pages


def column(kb, query):
    with factmill.open(kb) as opened:
        return [value for (value,) in opened.sql(query).fetchall()]


def years(kb):
    return column(kb, "select object from facts where relation = 'date of birth'")


def loser(kb):
    return column(kb, "select fact_id from conflicts")[0]


@pytest.fixture
def review(disputed_kb, capsys):
    def run(action, *arguments):
        assert main(["review", action, str(disputed_kb), *arguments]) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "json" in arguments else out

    return run


def test_a_decision_shows_at_once_outlives_an_update_and_can_be_undone(disputed_kb, review):
    fact_id = loser(disputed_kb)
    review("accept", fact_id)
    assert years(disputed_kb) == ["1816"]
    assert column(disputed_kb, "select number from generation") == [2]
    assert column(disputed_kb, "select change from changes") == []
    assert factmill.open(disputed_kb).sparql('ask { ?fact fm:review "accepted" }')

    commit_pages(disputed_kb, ADA | {"title": "Countess", "text": f"{ADA['text']} More."}, BYRON)
    [listed] = review("list", "--format", "json")
    assert (listed["verdict"], listed["object"]) == ("accepted", "1816")
    assert listed["fact_id"] != fact_id  # Byron's link now leads to no page.
    assert column(disputed_kb, "select fact_id from facts where review > ''") == [listed["fact_id"]]

    review("undo", listed["fact_id"])
    assert column(disputed_kb, "select fact_id from facts where review > ''") == []
    assert review("list", "--format", "json") == []


def test_a_rollback_undoes_the_update_and_keeps_the_decision(disputed_kb):
    [fact_id] = column(disputed_kb, "select fact_id from facts where object = '1815'")
    unfinished = disputed_kb / "layers/scores/unfinished.parquet"
    unfinished.touch()
    assert factmill.review(disputed_kb, reject=fact_id)
    assert years(disputed_kb) == ["1816"]
    assert factmill.rollback(disputed_kb).number == 1
    assert years(disputed_kb) == []
    assert unfinished.exists()


def test_a_decision_during_an_update_is_kept_for_later(disputed_kb):
    with open_writer(open_storage(disputed_kb)):
        assert not factmill.review(disputed_kb, accept=[loser(disputed_kb)])
    assert years(disputed_kb) == ["1815"]
    factmill.update(disputed_kb, progress=False)
    assert years(disputed_kb) == ["1816"]


@pytest.mark.parametrize("action", ["accept", "undo"])
def test_an_unknown_id_changes_nothing(disputed_kb, capsys, action):
    assert main(["review", action, str(disputed_kb), "typo", loser(disputed_kb)]) == 1
    assert "'typo'" in capsys.readouterr().err
    assert not (disputed_kb / "reviews").exists()


def test_judging_a_sample_in_the_terminal(disputed_kb, review, monkeypatch):
    waiting = review("sample", "--format", "json")
    assert {row["object"] for row in waiting} == {"London", "1815"}
    answers = iter(["what?", " Y", "no"])
    monkeypatch.setattr("builtins.input", lambda _: next(answers))
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    assert "2 of 2: Ada Lovelace" in review("sample")
    [estimate] = review("precision", "--format", "json")
    assert (estimate["accepted"], estimate["rejected"], estimate["precision"]) == (1, 1, 0.5)
    rejected = column(disputed_kb, "select fact_id from conflicts where reason = 'rejected'")
    assert rejected == [waiting[1]["fact_id"]]
