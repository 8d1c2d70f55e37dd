"""What must hold of the tables for any corpus."""

from collections import Counter
from graphlib import TopologicalSorter

from hypothesis import given, settings
from hypothesis import strategies as st

from factmill.kb.derive.tables import TABLES
from tests.kb.derive.corpus import derive, page, redirect, text

MENTIONS = {
    "PER": ["Ann Ash", "Ash", "John Smith", "Zoë 🎻 O'Neil"],
    "LOC": ["Lyon", "France", "French"],
    "TIME": ["1961", "4 May 1961", "1950", "4 May"],
}
RELATIONS = {
    "PER": ["P22", "P26", "P40", "P3373"],
    "LOC": ["P19", "P27", "P1412"],
    "TIME": ["P569", "P570"],
}
TITLES = st.sampled_from(["Ann Ash", "John Smith (poet)", "Lyon", "France", "Lugdunum"])


@st.composite
def pages(draw):
    if draw(st.integers(0, 5)) == 0:
        return redirect(draw(TITLES), draw(TITLES))
    lines = []
    for type, names in MENTIONS.items():
        for name in names:
            form = draw(st.sampled_from(["{}", "{}", "**{}**", f"[[{draw(TITLES)}|{{}}]]"]))
            lines.append(form.format(f"{{{type}:{name}}}"))
    facts = {}
    for _ in range(draw(st.integers(0, 12))):
        type = draw(st.sampled_from(list(MENTIONS)))
        triple = MENTIONS["PER"], RELATIONS[type], MENTIONS[type]
        fact = " | ".join(draw(st.sampled_from(part)) for part in triple)
        facts[fact] = f"{fact} | {draw(st.sampled_from([0.9, 0.9, 0.6, 0.4, 0.1]))}"
    markup = "\n".join(lines) + f"\n{list(facts.values())}".translate(str.maketrans("[]", "()"))
    return (
        page(draw(TITLES), markup, *facts.values())
        if draw(st.booleans())
        else text(markup, *facts.values())
    )


@settings(max_examples=12)
@given(st.lists(pages(), min_size=4, max_size=7))
def test_the_tables_are_consistent_and_independent_of_order_and_threads(corpus):
    corpus = [
        each | {"doc_id": f"d{n}", "page_id": n, "title": each.get("title", "notes")}
        for n, each in enumerate(corpus)
    ]
    kb, again = derive(*corpus), derive(*reversed(corpus), threads=3)
    for name, rows in kb.tables.items():
        assert sorted(map(repr, rows)) == sorted(map(repr, again.tables[name]))

    texts = dict(kb.rows("documents", "doc_id text"))
    for table, column in [("mentions", "text"), ("evidence", "sentence")]:
        for doc_id, start, end, span in kb.rows(table, f"doc_id start_char end_char {column}"):
            assert texts[doc_id][start:end] == span
    entities, facts = kb.rows("entities", "entity_id"), kb.rows("facts", "fact_id")
    both = facts + kb.rows("conflicts", "fact_id")
    assert len(set(entities)) == len(entities) and len(set(both)) == len(both)
    assert set(kb.rows("evidence", "fact_id")) == set(both)
    assert set(kb.rows("conflicts", "winner_fact_id")) <= {None, *facts}
    for table, column in [
        ("mentions", "entity_id"),
        ("facts", "subject_id"),
        ("facts", "object_id"),
    ]:
        assert set(kb.rows(table, column)) <= set(entities)

    triples = set(kb.rows("facts", "subject_id relation_id object_id"))
    values = Counter((s, r) for s, r, _ in triples if r in ("P22", "P569", "P570"))
    assert max(values.values(), default=1) == 1
    children = TopologicalSorter()
    for subject, relation, object in triples:
        assert subject != object
        if relation in ("P26", "P3373"):
            assert (object, relation, subject) in triples
            assert (subject, "P40", object) not in triples
        if relation == "P22":
            assert (object, "P40", subject) in triples
        if relation == "P40":
            children.add(subject, object)
    children.prepare()


def test_an_empty_kb_has_every_table():
    kb = derive({"doc_id": "bad", "title": "Bad", "location": "a.jsonl:3", "reason": "no text"})
    assert {table.name for table in TABLES if kb.counts[table.name]} == {"relations", "skipped"}
