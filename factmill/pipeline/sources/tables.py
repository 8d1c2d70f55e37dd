"""Files of rows: JSON Lines, JSON arrays, CSV and Parquet."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import pyarrow as pa
import pyarrow.parquet as pq

from factmill.pipeline.sources.carried import carry
from factmill.pipeline.sources.delimited import delimited_rows, find_header
from factmill.pipeline.sources.files import File
from factmill.pipeline.sources.options import ReadOptions
from factmill.pipeline.sources.protocols import CutShortError, Shard
from factmill.pipeline.sources.rows import (
    MAX_TEXT_BYTES,
    TOO_LONG,
    Row,
    Unreadable,
    check_columns,
    find_columns,
    is_docred,
    sized_row,
)
from factmill.schemas.docred_files import BrokenJsonError, read_json_array
from factmill.schemas.errors import FactmillError

SizedRows = Iterator[tuple[Row | Unreadable, int]]
RowReader = Callable[[File, ReadOptions], SizedRows]

_ROWS_CHECKED = 20
_PARQUET_BATCH_ROWS = 256


@dataclass(frozen=True, kw_only=True)
class Table:
    file: File
    read: RowReader
    options: ReadOptions
    shard_bytes: int
    language = None
    in_memory = False

    @property
    def location(self) -> str:
        return self.file.location

    def shards(self) -> Iterator[Shard]:
        return carry(self.read(self.file, self.options), self.shard_bytes)

    def has_rows(self) -> bool:
        """Refuses a file whose first rows are all unreadable: that is no accident of one row."""
        first = None
        try:
            for row, _ in islice(self.read(self.file, self.options), _ROWS_CHECKED):
                if isinstance(row, Row) or row.reason == TOO_LONG:
                    return True
                first = first or row
        except CutShortError as error:
            raise FactmillError(str(error)) from None
        if first:
            raise FactmillError(f"{first.location}: {first.reason}")
        return False


def json_lines(file: File, options: ReadOptions) -> SizedRows:
    rows = _JsonRows(file, options)
    with file.open_text(newline=None) as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_TEXT_BYTES), ""), 1):
            location = f"{file.location}, line {number}"
            if len(line) == MAX_TEXT_BYTES:
                while line and not line.endswith("\n"):
                    line = stream.readline(MAX_TEXT_BYTES)
                yield Unreadable(location, TOO_LONG), 0
            elif content := line.strip().removeprefix("\ufeff"):
                try:
                    yield rows.sized(json.loads(content, strict=False), location)
                except (ValueError, RecursionError) as error:
                    if not line.endswith(("\n", "}")) and content.startswith("{"):
                        raise CutShortError(f"{location}, is cut short") from None
                    cause = getattr(error, "msg", "too large or deep").lower()
                    yield Unreadable(location, f"not one JSON value to a line: {cause}"), 0


def json_array(file: File, options: ReadOptions) -> SizedRows:
    rows = _JsonRows(file, options)
    with file.open() as stream:
        try:
            for number, item in enumerate(read_json_array(stream), 1):
                yield rows.sized(item, f"{file.location}, item {number}")
        except BrokenJsonError as error:
            raise CutShortError(f"{file.location} is cut short or damaged: {error}") from None


def delimited(file: File, options: ReadOptions) -> SizedRows:
    header = find_header(file.head().decode("utf-8-sig", "replace"), options, file.location)
    with file.open_text(newline="") as lines:
        for number, row in delimited_rows(lines, header):
            location = f"{file.location}, line {number}"
            is_fault = isinstance(row, str)
            yield (
                (Unreadable(location, str(row)), 0)
                if is_fault
                else sized_row(row, location, options)
            )


def parquet(file: File, options: ReadOptions) -> SizedRows:
    try:
        with file.open_raw() as raw:
            table = pq.ParquetFile(raw, buffer_size=1 << 20)
            names = tuple(table.schema_arrow.names)
            check_columns(names, options, file.location)
            columns = find_columns(names, options)
            used = [name for name in names if name in columns] if columns.text else None
            batches = table.iter_batches(_PARQUET_BATCH_ROWS, columns=used, use_threads=False)
            for number, row in enumerate((row for rows in batches for row in rows.to_pylist()), 1):
                yield sized_row(row, f"{file.location}, row {number}", options)
    except (pa.ArrowException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise FactmillError(f"cannot read {file.location}: {cause}") from error


@dataclass
class _JsonRows:
    """JSON has no header, so the first object stands for one."""

    file: File
    options: ReadOptions
    is_checked: bool = False
    titles: Counter[str] = field(default_factory=Counter)

    def sized(self, item: object, location: str) -> tuple[Row | Unreadable, int]:
        if not self.is_checked and isinstance(item, dict) and item:
            check_columns(tuple(item), self.options, self.file.location)
            self.is_checked = True
        if isinstance(item, dict) and is_docred(item):
            # DocRED's documents go by their titles, which need not be unique.
            title = str(item.get("title"))
            self.titles[title] += 1
            copy = self.titles[title]
            item.setdefault("id", title if copy == 1 else f"{title} #{copy}")
        return sized_row(item, location, self.options)
