"""Rows on standard output. Users' text stays text: no terminal escapes, no formulas."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from types import SimpleNamespace

from factmill.cli.controls import CONTROLS
from factmill.cli.table import table_lines
from factmill.kb.cells import defuse, to_json
from factmill.schemas.grouping import in_groups

FORMATS = ("table", "csv", "json")
_ROWS_PER_WRITE = 1000

Rows = Iterable[Sequence[object]]


def print_rows(columns: Sequence[str], rows: Rows, format: str) -> None:
    """Print rows as they come, in one of `FORMATS`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Data is UTF-8 wherever it is made; a table is for this terminal.
        encoding = sys.stdout.encoding if format == "table" else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    render = {"table": table_lines, "csv": _csv_lines, "json": _json_lines}[format]
    sys.stdout.writelines(render(columns, rows))
    sys.stdout.flush()


def _csv_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    # Lines end in LF, for the shell's tools. A writer told so would leave a cell's CR unquoted.
    as_line = csv.writer(SimpleNamespace(write=lambda line: line.removesuffix("\r\n"))).writerow
    for batch in in_groups(chain([columns], rows), _ROWS_PER_WRITE):
        lines = [as_line(map(_csv_cell, row)) for row in batch]
        yield "\n".join(map(_escape, lines) if sys.stdout.isatty() else lines) + "\n"


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        return defuse(value)
    return to_json(value) if isinstance(value, list | tuple | dict | bool) else value


def _json_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    keys = _distinct(columns)
    before = "[\n"
    for batch in in_groups(rows, _ROWS_PER_WRITE):
        objects = (_escape(to_json(dict(zip(keys, row, strict=True)))) for row in batch)
        yield before + ",\n".join(objects)
        before = ",\n"
    yield "\n]\n" if before == ",\n" else "[]\n"


def _distinct(columns: Sequence[str]) -> list[str]:
    """A self-join repeats names, and an object would keep one value of each."""
    keys: list[str] = []
    for column in columns:
        key, repeats = column, 0
        while key in keys or (repeats and key in columns):
            repeats += 1
            key = f"{column}_{repeats}"
        keys.append(key)
    return keys


def _escape(text: str) -> str:
    return text if text.isprintable() else CONTROLS.sub(_as_json_escape, text)


def _as_json_escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"
