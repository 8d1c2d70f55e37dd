"""Lines of wikitext to blocks of prose: one paragraph, list item or heading to a line."""

import re
from collections.abc import Container, Iterator

from factmill.workers.marked_text import HEADING, HOLE

_BLANK = f" \t\r{HOLE}"
_TABLE_ENDS = ("|}", "|&#125;")  # The second is how a template's pattern writes it.
# A stray cell, or a note to readers that is indented and all in italics.
_NOT_PROSE = re.compile(r"\||!(?!!!)|: ?''[^'].*''\.?\s*$")
_BEHAVIOUR_SWITCH = re.compile(r"__[A-Z_]{3,30}__")


def heading_level(line: str) -> int:
    """0 for a line that is no heading."""
    line = line.rstrip(_BLANK)
    return min(len(line) - len(line.lstrip("=")), len(line) - len(line.rstrip("=")))


def prose_blocks(text: str, appendices: Container[str], lead_only: bool) -> Iterator[str]:
    """Leaves out tables, sections such as References, and headings with nothing under them."""
    waiting: dict[int, str] = {}  # The headings above that have had no text yet, by level.
    appendix_level = 0
    for level, block in _blocks(_BEHAVIOUR_SWITCH.sub("", text)):
        if level and lead_only:
            return
        if appendix_level and not 0 < level <= appendix_level:
            continue
        if level:
            appendix_level = level if block.lower() in appendices else 0
            waiting = {above: title for above, title in waiting.items() if above < level}
            waiting[level] = HEADING + block
        elif any(map(str.isalnum, block)):
            yield from waiting.values()
            waiting.clear()
            yield block


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Each block with its heading level."""
    paragraph: list[str] = []
    open_tables = 0
    in_rows = False  # Of a table that a template opened.
    for raw_line in text.split("\n"):
        line = raw_line.lstrip(_BLANK)
        level = heading_level(line) if line.startswith("=") else 0
        if line.lstrip(": ").startswith("{|"):
            open_tables += 1
        elif line.startswith(_TABLE_ENDS) or level:  # A heading ends a table that was left open.
            open_tables = 0 if level else max(open_tables - 1, 0)
            in_rows = False
        elif line.startswith("|-") or not raw_line:
            in_rows = bool(line)
        if open_tables or in_rows or (not line and HOLE in raw_line):
            continue
        if line and not level and not line.startswith(("*", "#", ":", ";", "|", "!", "----")):
            paragraph.append(raw_line)
            continue
        if paragraph:
            yield 0, " ".join(paragraph)
            paragraph.clear()
        if level:
            yield level, line.strip(f"={_BLANK}")
        elif not _NOT_PROSE.match(line):
            yield 0, line.lstrip("*#:; ").removeprefix("----")
    yield 0, " ".join(paragraph)
