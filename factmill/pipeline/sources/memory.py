"""Texts, mappings and Arrow tables in the caller's memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from factmill.pipeline.sources.carried import carry
from factmill.pipeline.sources.options import ReadOptions
from factmill.pipeline.sources.protocols import Shard
from factmill.pipeline.sources.rows import sized_row

IN_MEMORY = "the data in memory"
_BATCH_ROWS = 256


@dataclass(frozen=True, kw_only=True)
class Items:
    items: Iterable[object]
    options: ReadOptions
    shard_bytes: int
    location = IN_MEMORY
    language = None
    in_memory = True

    def shards(self) -> Iterator[Shard]:
        rows = (
            sized_row(item, f"{IN_MEMORY}, index {index}", self.options)
            for index, item in enumerate(self.items)
        )
        return carry(rows, self.shard_bytes)


def is_arrow(data: object) -> bool:
    """True of Arrow's tables and arrays, and of pandas, Polars and DuckDB results."""
    return hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")


class ArrowItems:
    """The rows of a table, or the values of a column."""

    def __init__(self, data: Any) -> None:
        self._values = pa.chunked_array(data if hasattr(data, "__arrow_c_stream__") else [data])

    def __iter__(self) -> Iterator[object]:
        for start in range(0, len(self._values), _BATCH_ROWS):
            yield from self._values.slice(start, _BATCH_ROWS).to_pylist()
