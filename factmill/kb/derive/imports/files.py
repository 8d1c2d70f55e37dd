"""Reading a user's file as a stream, and writing what it holds."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from factmill.schemas.errors import FactmillError
from factmill.schemas.grouping import in_groups

ROWS_PER_GROUP = 120_000
Row = Sequence[object]


@contextmanager
def open_text(source: str) -> Iterator[io.TextIOWrapper]:
    """Open UTF-8 text, compressed or not. What goes wrong while it is read names the file."""
    try:
        with io.TextIOWrapper(
            io.BufferedReader(pa.input_stream(Path(source).expanduser()), 1 << 20),
            encoding="utf-8-sig",
            # MediaWiki's tables hold raw bytes beside the ids.
            errors="replace" if ".sql" in Path(source).suffixes else "strict",
        ) as text:
            yield text
    except UnicodeDecodeError as error:
        raise FactmillError(f"{source} is not UTF-8 text: save it as UTF-8") from error
    except (OSError, ValueError, csv.Error) as error:
        raise FactmillError(f"cannot read {source}: {error}") from error


def first_line(lines: Iterator[str]) -> str:
    """Take lines up to the first that is not blank."""
    return next((line for line in lines if line.strip()), "")


def write_rows(rows: Iterable[Row], schema: pa.Schema, out: Path) -> int:
    """Write rows in bounded memory, and count them."""
    count = 0
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        for group in in_groups(rows, ROWS_PER_GROUP):
            writer.write_table(pa.table(list(zip(*group, strict=True)), schema=schema))
            count += len(group)
    return count
