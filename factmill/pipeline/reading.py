"""The first phase: Ray tasks turn shards into staged pages."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from factmill.kb.layers import write_part
from factmill.kb.storage import WORK, Storage
from factmill.pipeline.cluster import get, resource
from factmill.pipeline.isolation import deadline, run_isolating
from factmill.pipeline.progress import Progress
from factmill.pipeline.sources.protocols import CutShortError, Shard, Source
from factmill.schemas.documents import Page
from factmill.schemas.keys import content_key
from factmill.schemas.layers import CATALOG, TEXT

STAGED = pa.unify_schemas([CATALOG, TEXT])
SHARD_DEADLINE_SECONDS = 900
_SHARDS_AHEAD = 4
_CUT_SHORT = b"cut_short"


@dataclass
class StagedInput:
    names: list[str] = field(default_factory=list)
    pages: int = 0
    cut_short: list[tuple[str, str]] = field(default_factory=list)
    """The location of each input that ends early, and how it ends."""

    def add(self, location: str, name: str, pages: int, cut: str) -> None:
        self.names.append(name)
        self.pages += pages
        if cut:
            self.cut_short = sorted({*self.cut_short, (location, cut)})


@dataclass(frozen=True)
class ReadUnit:
    location: str
    shard: Any  # A reference to the shard, which may carry its records.
    records: range | None = None
    """Which of the shard's records, if not all."""

    def halves(self) -> Sequence["ReadUnit"]:
        import ray

        records = self.records or range(get(ray.remote(_count).remote(self.shard)))
        middle = len(records) // 2
        halves = (records[:middle], records[middle:]) if middle else ()
        return [dataclasses.replace(self, records=half) for half in halves]


def read_sources(sources: Sequence[Source], storage: Storage, progress: Progress) -> StagedInput:
    tasks = _ReadTasks(storage)
    staged = StagedInput()
    with progress.stage("reading", unit="pages") as advance:
        for outcome in run_isolating(_units(sources), tasks):
            reason = f"it could not be read: {outcome.failure}"
            name, pages, cut = outcome.result or get(tasks.submit(outcome.unit, reason))
            staged.add(outcome.unit.location, name, pages, cut)
            advance(pages)
    return staged


def _units(sources: Sequence[Source]) -> Iterator[ReadUnit]:
    import ray

    # It reserves no CPU, since it mostly waits for the tasks that it feeds.
    cut: Any = ray.remote(_shards).options(
        num_cpus=0, _generator_backpressure_num_objects=_SHARDS_AHEAD
    )
    for source in sources:
        if source.in_memory:
            yield from (ReadUnit(source.location, ray.put(shard)) for shard in source.shards())
        else:
            yield from (ReadUnit(source.location, shard) for shard in cut.remote(source))


def _shards(source: Source) -> Iterator[Shard]:
    yield from source.shards()


class _ReadTasks:
    def __init__(self, storage: Storage) -> None:
        import ray

        self._storage = storage
        self._task = ray.remote(stage_pages).options(max_retries=0)
        self._room = 1

    def has_room(self, running: int) -> bool:
        if running >= self._room:  # Tasks that wait for room also make the autoscaler add nodes.
            self._room = 2 * int(resource("CPU")) + 1
        return running < self._room

    def submit(self, unit: ReadUnit, skip_reason: str | None = None) -> Any:
        return self._task.remote(self._storage, unit.shard, unit.records, skip_reason)

    def release(self, reference: Any, *, failed: bool) -> None:
        """Ray itself replaces a task's worker."""


def stage_pages(
    storage: Storage, shard: Shard, records: range | None, skip_reason: str | None
) -> tuple[str, int, str]:
    """Write a shard's pages, unless an interrupted run has. Returns name, pages and any cut."""
    name = f"{WORK}/pages/{content_key(shard.key, str(records), skip_reason)}.parquet"
    if storage.exists(name):
        with storage.scratch() as scratch, storage.fetch([name], scratch)[0].open("rb") as file:
            footer = pq.read_metadata(file)
        return name, footer.num_rows, footer.metadata[_CUT_SHORT].decode()

    rows, cut_short = [], ""
    with deadline(SHARD_DEADLINE_SECONDS):
        try:
            for number, record in enumerate(shard.records()):
                if records is None or number in records:
                    rows.append(_row(record.skipped(skip_reason) if skip_reason else record.page()))
        except CutShortError as error:
            cut_short = str(error)
    schema = STAGED.with_metadata({_CUT_SHORT: cut_short})
    write_part(storage, name, pa.Table.from_pylist(rows, schema))
    return name, len(rows), cut_short


def _count(shard: Shard) -> int:
    count = 0
    with deadline(SHARD_DEADLINE_SECONDS), suppress(CutShortError):
        for _ in shard.records():
            count += 1
    return count


def _row(page: Page) -> dict[str, Any]:
    row = _fields(page)
    if content := row.pop("content"):
        row |= _fields(content)
        row["annotation"] = content.annotation and _fields(content.annotation)
        # Links and titles are left out: the models do not see them.
        row["input_key"] = content_key(
            content.text, content.bold, content.headings, content.annotation
        )
        row["text_key"] = content_key(row["input_key"], content.links, content.unknown_templates)
    return row


def _fields(record: Any) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__slots__}
