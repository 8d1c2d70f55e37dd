"""Decisions are made on one derived KB, and must hold in the next."""

import tempfile
from functools import partial
from pathlib import Path

import pyarrow as pa
import pytest

from benchmarks.synthetic_kb import empty_tables
from factmill.kb.review.decisions import decide
from tests.kb.derive.corpus import derive, page, redirect


def decision(kb, verdict, subject, relation_id, object):
    triple = {"subject": subject, "relation_id": relation_id, "object": object}
    [fact_id] = kb.rows("facts", "fact_id", **triple) + kb.rows("conflicts", "fact_id", **triple)
    with tempfile.TemporaryDirectory() as scratch, empty_tables(Path(scratch)) as connection:
        for table in ("facts", "conflicts", "evidence", "mentions"):
            if kb.tables[table]:
                connection.from_arrow(pa.Table.from_pylist(kb.tables[table])).insert_into(table)
        return decide(connection, fact_id, verdict)


def born(title, date, probability):
    markup = f"[[Ada|{{PER:Ada}}]] was born in {{TIME:{date}}}, says {title}."
    return page(title, markup, f"Ada | P569 | {date} | {probability}")


RIVALS = [born("A", "1815", 0.95), born("B", "1816", 0.7)]
RIGHT, WRONG = ("Ada", "P569", "1815"), ("Ada", "P569", "1816")


@pytest.fixture(scope="module")
def on():
    """Decides on one of the two years. The wrong one has page B alone for evidence."""
    return partial(decision, derive(*RIVALS))


def test_an_accepted_loser_wins_and_keeps_the_models_confidence(on):
    kb = derive(*RIVALS, decisions=[on("accepted", *WRONG)])
    assert kb.rows("facts", "object review confidence") == [("1816", "accepted", 0.7)]
    assert kb.conflicts == {(*RIGHT, "single_valued")}
    assert kb.rows("reviews", "fact_id") == kb.rows("facts", "fact_id")


def test_a_rejected_winner_makes_way(on):
    kb = derive(*RIVALS, decisions=[on("rejected", *RIGHT)])
    assert (kb.facts, kb.conflicts) == ({WRONG}, {(*RIGHT, "rejected")})


def test_two_accepted_rivals_both_stand(on):
    kb = derive(*RIVALS, decisions=[on("accepted", *f) for f in (RIGHT, WRONG)])
    assert kb.facts == {RIGHT, WRONG}


def test_the_later_decision_counts(on):
    decisions = [on(verdict, *RIGHT) for verdict in ("rejected", "accepted")]
    assert derive(*RIVALS, decisions=decisions[::-1]).facts == {RIGHT}


def test_an_accepted_fact_outlives_a_higher_threshold(on):
    decisions = [on("accepted", *WRONG)]
    assert derive(*RIVALS, min_confidence=0.99, decisions=decisions).facts == {WRONG}


def test_a_decision_follows_its_fact_when_entities_merge(on):
    decisions = [on("rejected", *WRONG)]
    moved = [redirect("Ada", "Ada Lovelace"), page("Ada Lovelace", "**{PER:Ada Lovelace}** wrote.")]
    kb = derive(page("A"), RIVALS[1], *moved, decisions=decisions)
    assert kb.conflicts == {("Ada Lovelace", "P569", "1816", "rejected")}
    assert kb.rows("reviews", "fact_id") != [decisions[0].fact_id]


def test_a_decision_holds_when_another_document_says_the_same(on):
    decisions = [on("rejected", *WRONG)]
    assert derive(born("C", "1816", 0.9), decisions=decisions).facts == set()


def test_a_decision_sleeps_while_no_text_says_it(on):
    decisions = [on("rejected", *WRONG)]
    kb = derive(page("A"), born("B", "1815", 0.7), decisions=decisions)
    assert kb.facts == {RIGHT}
    assert kb.rows("reviews", "fact_id object") == [(None, "1816")]


def test_a_verdict_on_a_year_passes_to_the_day_but_not_back(on):
    year, day = RIVALS[1], born("C", "4 May 1816", 0.9)
    finer = ("Ada", "P569", "1816-05-04")
    kb = derive(day, year, decisions=[on("rejected", *WRONG)])
    assert (kb.facts, kb.conflicts) == (set(), {(*finer, "rejected")})
    kb = derive(day, year, decisions=[decision(derive(day, year), "rejected", *finer)])
    assert kb.facts == {WRONG}


def test_a_rejection_takes_the_inverse_along():
    married = page("A", "{PER:Ann Lee} married {PER:Bo Ray}.", "Ann Lee | P26 | Bo Ray")
    before = derive(married)
    assert len(before.facts) == 2
    decisions = [decision(before, "rejected", "Bo Ray", "P26", "Ann Lee")]
    assert derive(married, decisions=decisions).facts == set()


def test_an_accepted_fact_overrules_entity_types_and_cycles():
    odd = page(
        "A",
        "{LOC:Kent} and {LOC:Dover} in {TIME:1816}.",
        *("Kent | P569 | 1816", "Dover | P131 | Kent | 0.9", "Kent | P131 | Dover | 0.6"),
    )
    before = derive(odd)
    losers = [("Kent", "P569", "1816"), ("Kent", "P131", "Dover")]
    assert not before.facts & {*losers}
    kb = derive(odd, decisions=[decision(before, "accepted", *fact) for fact in losers])
    assert kb.facts == {*losers}


def test_a_namesake_in_the_same_document_is_spared():
    markup = "{PER:Al} went from [[Perth|{LOC:Perth}]] to [[Perth, Scotland|{LOC:Perth=other}]]."
    both = page("A", markup, "Al | P551 | Perth", "Al | P551 | other")
    decisions = [decision(derive(both), "rejected", "Al", "P551", "Perth")]
    assert derive(both, decisions=decisions).facts == {("Al", "P551", "Perth, Scotland")}
