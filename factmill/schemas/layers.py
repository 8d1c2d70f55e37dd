"""Arrow schemas of what a KB stores for each document. docs/storage.md explains the keys."""

from typing import Any

import pyarrow as pa

from factmill.schemas.documents import Annotation, Content, Mention, Span

_OFFSETS = [("start", pa.int32()), ("end", pa.int32())]
_SPANS = pa.list_(pa.struct(_OFFSETS))
_LINKS = pa.list_(pa.struct([*_OFFSETS, ("target", pa.string())]))
_MENTIONS = pa.list_(
    pa.struct([*_OFFSETS, ("text", pa.string()), ("type", pa.string()), ("entity", pa.int32())])
)
_CANDIDATES = pa.list_(
    pa.struct(
        [
            ("subject", pa.int32()),
            ("relation", pa.string()),
            ("object", pa.int32()),
            ("margin", pa.float32()),
            ("evidence", pa.list_(pa.int32())),
        ]
    )
)

CATALOG = pa.schema(
    [
        ("doc_id", pa.string()),
        ("title", pa.string()),
        ("location", pa.string()),
        ("wiki", pa.string()),
        ("page_id", pa.int64()),
        ("revision", pa.int64()),
        ("url", pa.string()),
        ("redirect", pa.string()),
        ("is_disambiguation", pa.bool_()),
        ("skip_reason", pa.string()),
        ("text_key", pa.string()),
        ("input_key", pa.string()),
    ]
)

TEXT = pa.schema(
    [
        ("text_key", pa.string()),
        ("text", pa.string()),
        ("links", _LINKS),
        ("bold", _SPANS),
        ("headings", _SPANS),
        (
            "annotation",
            pa.struct([("words", _SPANS), ("sentences", _SPANS), ("mentions", _MENTIONS)]),
        ),
        ("unknown_templates", pa.list_(pa.string())),
    ]
)

MENTIONS = pa.schema(
    [
        ("input_key", pa.string()),
        ("mentions_key", pa.string()),
        ("sentences", _SPANS),
        ("mentions", _MENTIONS),
    ]
)

SCORES = pa.schema(
    [
        ("mentions_key", pa.string()),
        ("candidates", _CANDIDATES),
    ]
)


def content_from_row(row: dict[str, Any]) -> Content:
    annotation = None
    if given := row["annotation"]:
        annotation = Annotation(
            words=_spans(given["words"]),
            sentences=_spans(given["sentences"]),
            mentions=mentions_from_rows(given["mentions"]),
        )
    return Content(
        text=row["text"],
        bold=_spans(row["bold"]),
        headings=_spans(row["headings"]),
        annotation=annotation,
    )


def _spans(rows: list[dict[str, int]]) -> list[Span]:
    return [Span(**row) for row in rows]


def mentions_from_rows(rows: list[dict[str, Any]]) -> list[Mention]:
    return [Mention(**row) for row in rows]
