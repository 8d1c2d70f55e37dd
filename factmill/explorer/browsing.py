"""What the overview, the search box, an entity's page and the lists of facts show."""

from collections.abc import Mapping

from factmill.explorer.snapshot import Row, Snapshot, one_of
from factmill.schemas.errors import FactmillError

HITS = 10
FACTS_PER_RELATION = 8
FACTS_PER_PAGE = 50
CONFLICTS_PER_PAGE = 10
_BINS = 20
_SUMMARY_CHARACTERS = 320

FACT_COLUMNS = """fact_id, subject_id, subject, relation_id, relation, object_id, object,
    confidence, support, derived_by, reference_status, reference_value, reason, winner_fact_id"""
_BEST_FIRST = "confidence desc, support desc, fact_id"


def overview(snapshot: Snapshot) -> Row:
    rows, generation = snapshot.rows, snapshot.kb.generation
    return {
        "generation": generation.number,
        "created": generation.created,
        "counts": generation.counts,
        "bins": _BINS,
        "histogram": rows(f"""
            select least(floor(confidence * {_BINS})::int, {_BINS - 1}) as bin, count(*) as facts
            from facts group by bin order by bin"""),
        "relations": rows("""
            select relation_id, relation, count(*) as facts from facts
            group by all order by facts desc, relation limit 12"""),
        "entities": rows("""
            select entity_id, label, type, facts from entities join memory.degrees using (entity_id)
            where value_type is null order by doc_id is null, facts desc, label limit 18"""),
        "changes": rows("select change, count(*) as facts from changes group by all order by all"),
        "changed": changes(snapshot)["facts"][:FACTS_PER_RELATION],
        "reasons": rows("""
            select reason, count(*) as facts from conflicts group by all order by facts desc"""),
    }


def search(snapshot: Snapshot, text: str) -> list[Row]:
    """Entities with a name, alias or QID that has a word beginning with each word of `text`."""
    [typed] = snapshot.rows("select memory.folded($text) as name", {"text": text[:200]})
    if not (words := typed["name"].split()):
        return []
    # Scripts without spaces have no word beginnings to go by.
    parts = {f"w{n}": f" {word}" if word.isascii() else word for n, word in enumerate(words)}
    tests = ["name = $name", " and ".join(f"contains(name, ${part})" for part in parts)]
    hits = snapshot.rows(
        " union all ".join(
            f"(select entity_id from memory.names where {test} limit {HITS * 4})" for test in tests
        ),
        parts | {"name": f" {typed['name']} "},
    )
    ids = list(dict.fromkeys(hit["entity_id"] for hit in hits))[:HITS]
    found = snapshot.rows(f"""
        select entity_id, label, type, qid, coalesce(facts, 0) as facts
        from (from entities where {one_of("entity_id", ids)})
        left join (from memory.degrees where {one_of("entity_id", ids)}) using (entity_id)""")
    return sorted(found, key=lambda row: ids.index(row["entity_id"]))


def entity(snapshot: Snapshot, entity_id: str) -> Row:
    rows, key = snapshot.rows, {"id": entity_id}
    if not (found := rows("from entities where entity_id = $id", key)):
        raise FactmillError("This generation of the KB has no such entity.")

    def related(side: str) -> list[Row]:
        return rows(
            f"""
            select unnest(facts, recursive := true), total from (
                select relation, count(*) as total, min_by(
                    fact, (-confidence, -support, fact_id), {FACTS_PER_RELATION}) as facts
                from (
                    select {FACT_COLUMNS} from memory.candidates
                    where {side} = $id and reason is null
                ) as fact
                group by relation_id, relation order by relation
            )""",
            key,
        )

    own_page = rows("select text from documents where doc_id = $id", {"id": found[0]["doc_id"]})
    return found[0] | {
        "summary": _summary(own_page[0]["text"]) if own_page else None,
        "aliases": rows(
            "select alias from aliases where entity_id = $id order by uses desc, alias limit 8", key
        ),
        "outgoing": related("subject_id"),
        "incoming": related("object_id"),
        "lost": _candidates(snapshot, "reason is not null and subject_id = $id", key),
    }


def facts(snapshot: Snapshot, page: int, equal: Mapping[str, str]) -> Row:
    """One page of the facts that have these values."""
    columns = [name for name in ("subject_id", "relation_id", "object_id") if name in equal]
    test = " and ".join(["reason is null", *(f"{name} = ${name}" for name in columns)])
    found = _candidates(snapshot, test, {name: equal[name] for name in columns}, page)
    return {"facts": found, "page_size": FACTS_PER_PAGE}


def changes(snapshot: Snapshot, page: int = 0) -> Row:
    order = "change = 'changed', coalesce(confidence, previous_confidence) desc, fact_id"
    found = snapshot.rows(f"from changes order by {order} {_page(page, FACTS_PER_PAGE)}")
    return {"facts": found, "page_size": FACTS_PER_PAGE}


def conflicts(snapshot: Snapshot, reason: str | None, page: int) -> list[tuple[Row, Row | None]]:
    """One page of losers, each with its winner."""
    losers = snapshot.rows(
        f"""select {FACT_COLUMNS} from conflicts where coalesce(reason = $reason, true)
        order by winner_fact_id is null, derived_by is not null, {_BEST_FIRST}
        {_page(page, CONFLICTS_PER_PAGE)}""",
        {"reason": reason},
    )
    winners = by_id(snapshot, [row["winner_fact_id"] for row in losers if row["winner_fact_id"]])
    return [(loser, winners.get(loser["winner_fact_id"])) for loser in losers]


def by_id(snapshot: Snapshot, fact_ids: list[str]) -> dict[str, Row]:
    return {row["fact_id"]: row for row in _candidates(snapshot, one_of("fact_id", fact_ids), {})}


def _candidates(snapshot: Snapshot, test: str, params: Row, page: int = 0) -> list[Row]:
    return snapshot.rows(
        f"""select {FACT_COLUMNS} from memory.candidates where {test}
        order by {_BEST_FIRST} {_page(page, FACTS_PER_PAGE)}""",
        params,
    )


def _summary(text: str) -> str:
    if len(text) <= _SUMMARY_CHARACTERS:
        return text
    return f"{text[:_SUMMARY_CHARACTERS].rsplit(' ', 1)[0]} …"


def _page(number: int, size: int) -> str:
    return f"limit {size} offset {number * size}"
