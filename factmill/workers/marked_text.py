"""Text with its spans marked by control characters, so that editing it cannot break an offset."""

import re
import unicodedata
from collections.abc import Sequence

from factmill.schemas.documents import Content, Link, Span

# A link is LINK, its number among the targets, LABEL, its text, LINK_END.
LINK, LABEL, LINK_END = "\x01", "\x02", "\x03"
BOLD = "\x04"
"""Turns bold on, or off. Bold also ends with its line."""
HEADING = "\x05"
"""Starts a line that is a heading."""
HOLE = "\x06"
"""Stands where something was left out, until the punctuation around it is mended."""

_CONTROLS = "\x00-\x08\x0e-\x1b\x7f"
_INVISIBLE = re.compile(
    f"[{_CONTROLS}\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff]"
    r"(?:(?<=\x1b)\[[0-9;]{0,20}m)?"  # A terminal's colour code.
)
_MARK = re.compile(f"({LINK}[0-9]+{LABEL}|[{LINK}-{HOLE}])")


def visible(text: str) -> str:
    """Without control characters, which would pass for marks, soft hyphens and the like."""
    return _INVISIBLE.sub("", text)


def content_from_marked(
    marked: str, targets: Sequence[str] = (), unknown_templates: Sequence[str] = ()
) -> Content:
    """Take the marks out. Spaces collapse, and blank lines go."""
    lines: list[str] = []
    links: list[Link] = []
    bold: list[Span] = []
    headings: list[Span] = []
    offset = 0
    for marked_line in marked.split("\n"):
        line, spans = _unmark(unicodedata.normalize("NFC", " ".join(marked_line.split())))
        if not line:
            continue
        for start, end, mark in spans:
            start += line[start : start + 1] == " "
            end = min(end - (line[end - 1 : end] == " "), len(line))
            if start < end and mark == BOLD:
                bold.append(Span(offset + start, offset + end))
            elif start < end:
                links.append(Link(offset + start, offset + end, targets[int(mark[1:-1])]))
        if marked_line.startswith(HEADING):
            headings.append(Span(offset, offset + len(line)))
        lines.append(line)
        offset += len(line) + 1
    return Content(
        text="\n".join(lines),
        links=links,
        bold=bold,
        headings=headings,
        unknown_templates=unknown_templates,
    )


def _unmark(marked_line: str) -> tuple[str, list[tuple[int, int, str]]]:
    """A line's text, and the start, end and opening mark of each span in it."""
    parts = _MARK.split(marked_line)
    pieces = parts[::2]
    if not unicodedata.is_normalized("NFC", "".join(pieces)):
        _rejoin_accents(pieces)
    spans = []
    length, after_space = 0, True
    bold_start = link_start = link_mark = None
    for number, mark in enumerate([*parts[1::2], ""]):
        if after_space:
            pieces[number] = pieces[number].lstrip(" ")
        if piece := pieces[number]:
            length += len(piece)
            after_space = piece[-1] == " "
        if len(mark) > 1:
            link_start, link_mark = length, mark
        elif mark == LINK_END and link_start is not None and link_mark:
            spans.append((link_start, length, link_mark))
            link_start = None
        elif mark in (BOLD, "") and bold_start is not None:
            spans.append((bold_start, length, BOLD))
            bold_start = None
        elif mark == BOLD:
            bold_start = length
    return "".join(pieces).rstrip(" "), spans


def _rejoin_accents(pieces: list[str]) -> None:
    """Move a piece that a mark has parted from the letter it composes with back to that letter."""
    previous = 0
    for number, piece in enumerate(pieces[1:], 1):
        if unicodedata.is_normalized("NFC", pieces[previous][-8:] + piece[:8]):
            previous = number if piece else previous
        else:
            accents, space, rest = piece.partition(" ")
            pieces[previous] = unicodedata.normalize("NFC", pieces[previous] + accents)
            pieces[number] = space + rest
            previous = number if space else previous
