"""A small KB whose tables are given row by row, for the tests of what reads a KB."""

from benchmarks.synthetic_kb import commit_tables, empty_tables

RELATIONS = {
    "P17": "country",
    "P19": "place of birth",
    "P22": "father",
    "P40": "child",
    "P569": "date of birth",
    "P570": "date of death",
    "P1082": "population",
}
PAGES = {
    "Ada Lovelace": [
        "Ada Lovelace (10 December 1815 – 1852) was born in London.",
        "Lovelace was the daughter of Lord Byron.",
    ],
    "Lord Byron": [
        "Lord Byron (born January 1788) was a poet from London.",
        "His daughter Ada Lovelace was born in 1816.",
    ],
    "London": ["London, in the United Kingdom, has 8866180 people."],
}
QIDS = {"Ada Lovelace": "Q7259", "London": "Q84"}
VALUES = {
    "1815-12-10": ("date", "day"),
    "1852": ("date", "year"),
    "1816": ("date", "year"),
    "1788-01": ("date", "month"),
    "8866180": ("number", None),
}
WRITTEN = {"1815-12-10": "10 December 1815", "1788-01": "January 1788", "Ada Lovelace": "Lovelace"}
# fact_id: subject, relation, object, confidence, reference status, evidence as (page, sentence)
FACTS = {
    "born": ("Ada Lovelace", "P569", "1815-12-10", 0.99, "confirmed", [("Ada Lovelace", 0)]),
    "died": ("Ada Lovelace", "P570", "1852", 0.9, "contradicted", [("Ada Lovelace", 0)]),
    "place": ("Ada Lovelace", "P19", "London", 0.95, "new", [("Ada Lovelace", 0)]),
    "father": (
        *("Ada Lovelace", "P22", "Lord Byron", 0.98, "new"),
        [("Ada Lovelace", 1), ("Lord Byron", 1)],
    ),
    "child": ("Lord Byron", "P40", "Ada Lovelace", 0.8, "new", [("Lord Byron", 1)]),
    "poet": ("Lord Byron", "P569", "1788-01", 0.7, "new", [("Lord Byron", 0)]),
    "country": ("London", "P17", "United Kingdom", 0.97, "confirmed", [("London", 0)]),
    "people": ("London", "P1082", "8866180", 0.6, "new", [("London", 0)]),
}
LOSERS = {"wrong": ("Ada Lovelace", "P569", "1816", 0.55, "contradicted", [("Lord Byron", 1)])}


def write_kb(kb, tables, number=1):
    """Commit a generation from each table's rows, which are dictionaries."""
    with empty_tables(kb) as connection:
        for table, rows in tables.items():
            for row in rows:
                values = ", ".join(f'? as "{column}"' for column in row)
                connection.execute(f"insert into {table} by name select {values}", [*row.values()])
        return commit_tables(connection, kb, number)


def sample_tables():
    stated = FACTS | LOSERS
    labels = sorted({label for fact in stated.values() for label in (fact[0], fact[2])})
    return {
        "documents": [
            {"doc_id": _doc_id(title), "title": title, "text": " ".join(sentences)}
            | {"revision": 500 + number, "wiki": "enwiki", "url": _url(title)}
            for number, (title, sentences) in enumerate(PAGES.items())
        ],
        "entities": [_entity(label) for label in labels],
        "mentions": [row for title in PAGES for label in labels for row in _mentions(title, label)],
        "facts": [_fact(fact_id) for fact_id in FACTS],
        "conflicts": [_fact("wrong") | {"reason": "single_valued", "winner_fact_id": "born"}],
        "evidence": [
            _evidence(fact_id, *place) for fact_id, fact in stated.items() for place in fact[-1]
        ],
        "aliases": [{"alias": "countess of lovelace", "entity_id": "page:enwiki:1", "uses": 1}],
        "relations": [{"relation_id": key, "relation": name} for key, name in RELATIONS.items()],
        "changes": [
            {"change": "added"}
            | {key: _fact("people")[key] for key in ("fact_id", "subject", "relation", "object")}
        ],
    }


def _doc_id(title):
    return f"enwiki:{[*PAGES].index(title) + 1}" if title in PAGES else None


def _url(title):
    return f"https://en.wikipedia.org/wiki/{title.replace(' ', '_')}" if title in PAGES else None


def _entity_id(label):
    if label in VALUES:
        return f"{VALUES[label][0]}:{label}"
    return f"page:{_doc_id(label)}" if label in PAGES else f"title:enwiki:{label}"


def _entity(label):
    row = {"entity_id": _entity_id(label), "label": label, "qid": QIDS.get(label)}
    if label in VALUES:
        kind, precision = VALUES[label]
        return row | {"type": "TIME", "value": label, "value_type": kind, "precision": precision}
    kind = "PER" if label in ("Ada Lovelace", "Lord Byron") else "LOC"
    return row | {"type": kind, "doc_id": _doc_id(label), "url": _url(label)}


def _mentions(title, label):
    text = " ".join(PAGES[title])
    places = {text.find(label): label, text.rfind(WRITTEN.get(label, "?")): WRITTEN.get(label)}
    end = 0
    for start, name in sorted(places.items(), key=lambda place: place[0]):
        if start >= end:
            end = start + len(name)
            yield {"doc_id": _doc_id(title), "entity_id": _entity_id(label), "text": name} | {
                "start_char": start,
                "end_char": end,
                "link_method": "subject" if label == title else "link",
            }


def _fact(fact_id):
    subject, relation, object, confidence, status, evidence = (FACTS | LOSERS)[fact_id]
    return {
        "fact_id": fact_id,
        "subject_id": _entity_id(subject),
        "subject": subject,
        "relation_id": relation,
        "relation": RELATIONS[relation],
        "object_id": _entity_id(object),
        "object": object,
        "confidence": confidence,
        "support": len(evidence),
        "reference_status": status,
    }


def _evidence(fact_id, title, number):
    sentence = PAGES[title][number]
    start = " ".join(PAGES[title]).index(sentence)
    return {
        "fact_id": fact_id,
        "doc_id": _doc_id(title),
        "start_char": start,
        "end_char": start + len(sentence),
        "sentence": sentence,
        "confidence": (FACTS | LOSERS)[fact_id][3],
        "rank": 1,
    }
