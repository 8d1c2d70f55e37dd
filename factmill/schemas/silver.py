"""The Arrow schema of silver labels. docs/silver.md explains the columns."""

import pyarrow as pa

_NUMBERS = pa.list_(pa.int32())
_MENTION = pa.struct([("start", pa.int32()), ("end", pa.int32()), ("type", pa.string())])
_TRIPLE = [("subject", pa.int32()), ("relation", pa.string()), ("object", pa.int32())]
SILVER = pa.schema(
    [
        ("input_key", pa.string()),
        ("title", pa.string()),
        ("text_key", pa.string()),
        ("entity_count", pa.int32()),
        ("words", pa.list_(pa.string())),
        ("sentence_starts", _NUMBERS),
        ("entities", pa.list_(pa.list_(_MENTION))),
        ("labels", pa.list_(pa.struct([*_TRIPLE, ("evidence", _NUMBERS)]))),
        ("unit_sizes", _NUMBERS),
        ("mean_logits", pa.list_(pa.float32())),
        ("logits", pa.binary()),
        ("importance", pa.binary()),
    ]
)
