"""Shards that carry their records, for inputs that can only be read from the start."""

import hashlib
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from factmill import __version__
from factmill.pipeline.sources.protocols import CutShortError, Record, Shard
from factmill.schemas.keys import content_key

RECORD_OVERHEAD = 500
"""What a record costs beyond its text, in bytes of text."""


def shard_key(*parts: object) -> str:
    return content_key(__version__, *parts)


@dataclass(frozen=True)
class CarriedShard:
    pickled_records: bytes
    cut_short: str | None = None

    @property
    def key(self) -> str:
        return shard_key(hashlib.sha256(self.pickled_records).hexdigest(), self.cut_short)

    def records(self) -> Iterator[Record]:
        yield from pickle.loads(self.pickled_records)
        if self.cut_short:
            raise CutShortError(self.cut_short)


def carry(sized_records: Iterable[tuple[Record, int]], shard_bytes: int) -> Iterator[Shard]:
    """Batch records. If the input is cut short, the last shard says so when it is read."""
    batch: list[Record] = []
    filled = 0
    cut_short = None
    try:
        for record, size in sized_records:
            batch.append(record)
            filled += size + RECORD_OVERHEAD
            if filled >= shard_bytes:
                yield CarriedShard(pickle.dumps(batch))
                batch, filled = [], 0
    except CutShortError as error:
        cut_short = str(error)
    if batch or cut_short:
        yield CarriedShard(pickle.dumps(batch), cut_short)
