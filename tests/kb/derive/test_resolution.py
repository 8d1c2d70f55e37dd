import pytest

from factmill.schemas.model import Calibration
from factmill.schemas.relations import RelationSet
from tests.kb.derive.corpus import derive, page, text

TYPES = dict.fromkeys(["Lyon", "Paris", "Rhône", "France", "Graz"], "LOC")


def says(*facts, **fields):
    """A page of its own wording that states the facts, with each name linked to its own title."""
    names = dict.fromkeys(name for fact in facts for name in fact.split(" | ")[:3:2])
    markup = "\n".join(
        f"{{TIME:{name}}}"
        if any(map(str.isdigit, name))
        else f"[[{name}|{{{TYPES.get(name, 'PER')}:{name}}}]]"
        for name in names
    )
    says.count += 1
    return page(f"Page {says.count}", f"{markup}\nNumber {says.count}.", *facts, **fields)


says.count = 0


def test_confidence_grows_with_independent_texts_but_not_with_copies():
    once = says("Ann | P19 | Lyon | 0.8")
    kb = derive(
        once,
        once | {"title": "Copy"},
        says("Bob | P19 | Lyon | 0.8"),
        says("Bob | P19 | Lyon | 0.8"),
        says("Bob | P19 | Lyon | 0.1"),
    )
    assert kb.rows("facts", "subject confidence support") == [("Ann", 0.8, 1), ("Bob", 0.8973, 2)]
    assert kb.rows("evidence", "doc_id sentence confidence") == [
        (f"d00{n}", "Lyon", 0.8) for n in range(4)
    ]


def test_each_calibration_has_its_own_curve_and_threshold():
    given = Calibration(a=2, b=0.5, c=-0.4, d=-3, threshold=-1)
    documents = says("Ann | P19 | Lyon | 0.3", has_annotation=True), says("Bob | P19 | Lyon | 0.3")
    ((subject, confidence),) = derive(*documents, given_entities=given).rows(
        "facts", "subject confidence"
    )
    assert (subject, confidence) == ("Ann", pytest.approx(given.probability(-0.8473), abs=1e-4))
    lowered = derive(*documents, given_entities=given, min_confidence=0.3)
    assert lowered.rows("facts", "subject confidence") == [("Bob", 0.3)]


def test_the_better_supported_value_wins_and_the_loser_keeps_its_evidence():
    kb = derive(
        says("Ann | P19 | Lyon | 0.8"),
        says("Ann | P19 | Lyon | 0.8"),
        says("Ann | P19 | Graz | 0.99"),
    )
    assert kb.facts == {("Ann", "P19", "Lyon")}
    (loser,) = kb.tables["conflicts"]
    assert (loser["object"], loser["reason"]) == ("Graz", "single_valued")
    assert [loser["winner_fact_id"]] == kb.rows("facts", "fact_id")
    assert kb.rows("evidence", "doc_id", fact_id=loser["fact_id"]) == ["d002"]


def test_the_finer_date_stands_on_the_coarser_ones_support():
    kb = derive(
        says("Ann | P569 | 1961"),
        says("Ann | P569 | May 1961"),
        says("Ann | P569 | 4 May 1961 | 0.6"),
        says("Ann | P569 | 1962"),
        says("Ann | P569 | 1962", "Bob | P569 | 1950 | 0.6", "Bob | P569 | 4 May"),
    )
    assert kb.rows("facts", "object support") == [("1950", 1), ("1961-05-04", 3)]
    assert kb.rows("conflicts", "object") == ["1962", "4 May"]


def test_places_agree_where_one_lies_in_the_other():
    kb = derive(
        says("Ann | P19 | France | 0.99", "Ann | P19 | Graz | 0.9"),
        says("Ann | P19 | Lyon | 0.8", "Ann | P19 | Paris | 0.7"),
        says("Lyon | P131 | Rhône", "Rhône | P17 | France", "Paris | P17 | France"),
    )
    assert kb.rows("facts", "object", relation_id="P19") == ["France", "Lyon"]
    assert kb.rows("conflicts", "object") == ["Graz", "Paris"]


def test_two_children_or_spouses_are_no_conflict_and_completed_facts_say_so():
    kb = derive(
        says(
            "Ann | P26 | Bob",
            "Ann | P26 | Cy",
            "Ann | P40 | Di",
            "Ed | P25 | Ann",
            "Cy | P26 | Ann | 0.6",
        )
    )
    assert kb.conflicts == set()
    assert kb.rows("facts", "subject relation object derived_by") == [
        ("Ann", "child", "Di", None),
        ("Ann", "child", "Ed", "inverse"),
        ("Ann", "spouse", "Bob", None),
        ("Ann", "spouse", "Cy", None),
        ("Bob", "spouse", "Ann", "symmetric"),
        ("Cy", "spouse", "Ann", None),
        ("Ed", "mother", "Ann", None),
    ]


def test_a_loss_carries_over_to_the_inverse():
    kb = derive(
        says("Ann | P40 | Di", "Di | P3373 | Ann | 0.7"),
        says("Ed | P22 | Bob", "Ed | P22 | Cy | 0.7"),
    )
    assert kb.facts == {("Ann", "P40", "Di"), ("Ed", "P22", "Bob"), ("Bob", "P40", "Ed")}
    assert kb.conflicts == {
        ("Ann", "P3373", "Di", "exclusive"),
        ("Di", "P3373", "Ann", "exclusive"),
        ("Ed", "P22", "Cy", "single_valued"),
        ("Cy", "P40", "Ed", "single_valued"),
    }


def test_birth_comes_before_death_and_a_beaten_value_beats_nothing():
    kb = derive(
        says("Ann | P570 | 1900 | 0.99", "Ann | P569 | 1950 | 0.9", "Ann | P569 | 1850 | 0.8"),
        says("Bob | P569 | 4 May 1961", "Bob | P570 | 1961"),
    )
    assert kb.conflicts == {("Ann", "P569", "1950", "date_order")}
    assert len(kb.facts) == 4


def test_the_weakest_edge_of_a_cycle_loses():
    line = [f"{a} | P40 | {b}" for a, b in zip("ABCDEFGHI", "BCDEFGHIJ", strict=True)]
    kb = derive(
        says(*line, "J | P40 | A | 0.6"), says("Lyon | P131 | Rhône", "Lyon | P150 | Rhône | 0.7")
    )
    assert kb.conflicts == {
        ("J", "P40", "A", "cycle"),
        ("Rhône", "P131", "Lyon", "cycle"),
        ("Lyon", "P150", "Rhône", "cycle"),
    }


def test_wrong_types_and_self_relations_lose_to_nothing():
    kb = derive(
        text(
            "{PER:Ann Ash}, an {LOC:American} of the {LOC:United States}, met {PER:Bob Oak}.",
            "Ann Ash | P569 | Bob Oak",
            "American | P17 | United States",
        )
    )
    assert kb.rows("conflicts", "reason winner_fact_id") == [
        ("entity_type", None),
        ("self_relation", None),
    ]


def test_a_set_of_ids_and_labels_alone_constrains_nothing():
    relation_set = RelationSet.from_dict({"treats": "treats"})
    markup = "{DRUG:Aspirin} {ILL:pain} {ILL:fever}"
    facts = "Aspirin | treats | pain", "Aspirin | treats | fever", "pain | unlisted | fever"
    kb = derive(text(markup, *facts), relation_set=relation_set, language="xx")
    assert kb.rows("relations", "relation facts") == [("treats", 2), ("unlisted", 1)]


def test_changes_lists_what_came_went_and_changed(tmp_path):
    kept = says("Ann | P19 | Lyon", "Bob | P19 | Lyon")
    derive(kept, says("Cy | P19 | Lyon"), out=tmp_path / "it's [1]")
    previous = (tmp_path / "it's [1]" / "facts").iterdir()
    kb = derive(kept, says("Bob | P19 | Lyon", "Di | P19 | Lyon"), previous=previous)
    assert kb.rows("changes", "subject change previous_support support") == [
        ("Bob", "changed", 1, 2),
        ("Cy", "removed", 1, None),
        ("Di", "added", None, 1),
    ]
    assert [kb.counts[f"facts_{kind}"] for kind in ("added", "removed", "changed")] == [1, 1, 1]
