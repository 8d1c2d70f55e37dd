"""Rows as aligned columns. On a terminal they wrap to fit; in a pipe each row is one line."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice, zip_longest

from rich.cells import cell_len, chop_cells

from factmill.cli.controls import printable
from factmill.kb.cells import to_json

_ROWS_MEASURED = 1000
_NARROWEST = 8
_WIDEST_IN_A_PIPE = 100
_GAP = "  "


def table_lines(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The first rows set the widths, so that a long result starts at once."""
    remaining = iter(rows)
    first = list(islice(remaining, _ROWS_MEASURED))
    by_column = list(zip(columns, *first, strict=True))
    numeric = [all(map(_is_number, values[1:])) for values in by_column]
    widths = [max(cell_len(_cell(value)) for value in values) for values in by_column]
    if wrap := sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - len(_GAP) * (len(columns) - 1)
        widths = _fit(widths, room)
    else:
        widths = [min(width, _WIDEST_IN_A_PIPE) for width in widths]
    for row in chain([columns, ["-" * width for width in widths]], first, remaining):
        cells = [_cell(value) for value in row]
        lines = zip_longest(*map(_wrap, cells, widths), fillvalue="") if wrap else [cells]
        for line in lines:
            yield _GAP.join(map(_pad, line, widths, numeric)).rstrip() + "\n"


def _is_number(value: object) -> bool:
    return value is None or (isinstance(value, int | float | Decimal) and type(value) is not bool)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3g}" if 0 < abs(value) < 0.01 else f"{value:.4f}"
    return printable(to_json(value) if isinstance(value, list | dict | bool) else str(value))


def _fit(widths: list[int], room: int) -> list[int]:
    """Narrow the widest columns first."""
    cap = min(max(widths, default=0), max(room, _NARROWEST))
    while cap > _NARROWEST and sum(min(width, cap) for width in widths) > room:
        cap -= 1
    return [min(width, cap) for width in widths]


def _wrap(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    width = max(width, 2)  # A wide character cannot be split.
    lines: list[str] = []
    for word in text.split(" "):
        if lines and cell_len(joined := f"{lines[-1]} {word}") <= width:
            lines[-1] = joined
        else:
            lines += chop_cells(word, width)
    return lines


def _pad(text: str, width: int, on_the_left: bool) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if on_the_left else text + padding
