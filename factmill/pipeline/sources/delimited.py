"""CSV and TSV, as spreadsheets and scripts write them."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import NamedTuple

from factmill.pipeline.sources.options import ReadOptions
from factmill.pipeline.sources.rows import check_columns, find_columns

_DELIMITERS = ",;\t|"
_MAX_LINES_ABOVE_HEADER = 20
_NO_LIMIT = 2**31 - 1


class Header(NamedTuple):
    line: int
    delimiter: str
    names: tuple[str, ...]


def find_header(head: str, options: ReadOptions, location: str) -> Header:
    """The first line that names the text column, under whichever delimiter makes it do so."""
    lines = enumerate(islice(io.StringIO(head, newline=""), _MAX_LINES_ABOVE_HEADER), 1)
    headers = [
        Header(number, delimiter, tuple(next(_reader([line], delimiter, strict=False), [])))
        for (number, line), delimiter in product(lines, _DELIMITERS)
        if line.strip(_DELIMITERS + " \r\n")
    ]
    named = [header for header in headers if find_columns(header.names, options).text]
    # A title above the header may be the one word "Text".
    wide = [header for header in named if sum(map(bool, header.names)) > 1]
    first_line = [header for header in headers if header.line == headers[0].line]
    header = next(iter(wide + named), None) or max(
        first_line, key=lambda header: len(header.names), default=Header(0, ",", ())
    )
    check_columns(header.names, options, location)
    return header


def delimited_rows(
    lines: Iterable[str], header: Header
) -> Iterator[tuple[int, dict[str, str] | str]]:
    """Each row's first line number, with its fields or with what is wrong with it."""
    width = len(header.names)
    for number, cells in _cells(islice(lines, header.line, None), header):
        if isinstance(cells, str):
            yield number, cells
        elif any(map(str.strip, cells[width:])):
            yield number, f"{len(cells)} fields under {width} columns: put its text in quotes"
        elif any(map(str.strip, cells)) and tuple(cells) != header.names:
            yield number, dict(zip(header.names, cells + [""] * width, strict=False))


def _cells(lines: Iterator[str], header: Header) -> Iterator[tuple[int, list[str] | str]]:
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = _reader(take(), header.delimiter, strict=True)
    number = header.line + 1
    while True:
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Scripts often write no quoting, so a text that starts with a quotation misleads.
            for offset, line in enumerate(taken):
                cells = line.rstrip("\r\n").split(header.delimiter)
                fits = len(cells) == len(header.names) and (
                    header.delimiter == "\t" or '"' not in line
                )
                yield number + offset, cells if fits else "its quotes do not pair up"
        number += len(taken)
        taken.clear()


def _reader(lines: Iterable[str], delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    csv.field_size_limit(_NO_LIMIT)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
