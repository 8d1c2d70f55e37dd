"""A fact's evidence where it stands in its documents, with both entities' mentions."""

from collections import defaultdict
from collections.abc import Sequence

from factmill.explorer.snapshot import Row, Snapshot, one_of

_SIDES = ("subject", "object")


def add_evidence(snapshot: Snapshot, facts: Sequence[Row], *, documents: int, margin: int) -> None:
    """Give each fact its most telling `documents`, cut to `margin` characters around evidence."""
    citations = snapshot.rows(f"""
        select fact_id, doc_id, max(confidence) as confidence, arg_min(start_char, rank) as near,
            list([start_char, end_char] order by start_char) as sentences
        from evidence where {one_of("fact_id", [fact["fact_id"] for fact in facts])}
        group by fact_id, doc_id
        qualify row_number() over (partition by fact_id order by max(confidence) desc, doc_id)
            <= {documents}
        order by confidence desc, doc_id""")
    cited = one_of("doc_id", {citation["doc_id"] for citation in citations})
    texts = {row["doc_id"]: row for row in snapshot.rows(f"from documents where {cited}")}
    named = one_of("entity_id", {f[side] for f in facts for side in ("subject_id", "object_id")})
    mentions = defaultdict(list)
    for row in snapshot.rows(f"from mentions where {cited} and {named} order by start_char"):
        mentions[row["doc_id"], row["entity_id"]].append((row["start_char"], row["end_char"]))
    for fact in facts:
        fact["documents"] = [
            citation
            | _excerpts(texts[citation["doc_id"]], citation["sentences"], margin)
            | {side: mentions[citation["doc_id"], fact[f"{side}_id"]] for side in _SIDES}
            for citation in citations
            if citation["fact_id"] == fact["fact_id"]
        ]


def _excerpts(document: Row, sentences: Sequence[Sequence[int]], margin: int) -> Row:
    text = document["text"]
    spans: list[list[int]] = []
    for start, end in sentences:
        start, end = _widen(text, start, end, margin)
        if spans and start <= spans[-1][1] + 1:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    return {
        **{name: document[name] for name in ("title", "revision", "wiki", "url")},
        "length": len(text),
        "excerpts": [{"start": start, "text": text[start:end]} for start, end in spans],
    }


def _widen(text: str, start: int, end: int, margin: int) -> tuple[int, int]:
    """By up to `margin` on each side, and by whole words."""
    before = 0 if start <= margin else text.find(" ", start - margin, start) + 1 or start
    after = len(text) if end + margin >= len(text) else text.rfind(" ", end, end + margin)
    return before, max(after, end)
