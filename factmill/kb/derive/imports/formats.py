"""The Parquet files that the importers write, and a KB keeps."""

import pyarrow as pa

_TEXT = pa.string()

IDS = pa.schema({"wiki": _TEXT, "page_id": pa.int64(), "title": _TEXT, "qid": _TEXT})
"""A row has a page id or a title. A row with no wiki is for any."""

REFERENCE = pa.schema(
    {
        "subject": _TEXT,
        "relation_id": _TEXT,
        "object": _TEXT,
        "earliest": pa.int64(),
        "latest": pa.int64(),
    }
)
"""Objects are QIDs, or values as in `values.Value`. A sitelink's relation is its wiki's name."""

ALIASES = pa.schema(
    {
        **dict.fromkeys(["entity_id", "label", "type", "qid", "qid_method", "url"], _TEXT),
        "alias": _TEXT,
        "uses": pa.int32(),
        "context": _TEXT,
        "weight": pa.decimal128(18, 6),
    }
)
"""A row has an entity, and either an alias with its uses or a context name with its weight."""
