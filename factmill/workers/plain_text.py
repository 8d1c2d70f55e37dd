"""Plain text, as people save it, in the one form that the models read."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise

from factmill.schemas.documents import Content
from factmill.workers.marked_text import visible

WRAP_WIDTHS = range(30, 251)
"""A block whose longest line is outside these widths was not wrapped to a margin."""
WIDEST_USUAL_MARGIN = 160

_LIST_ITEM = re.compile(r"[*•▪‣◦・] ?\w|(?:[-+]|\d{1,2}[.)]) ")
_SENTENCE_END = re.compile(r"[.!?:…。！？][\"'”’)\]」』]*$")
_BROKEN_AT_HYPHEN = re.compile(r"\w-$")


def content_from_text(text: str) -> Content:
    """One paragraph to a line, whatever the line ends, wrapping, spacing and form of accents."""
    lines = (unicodedata.normalize("NFC", visible(line)) for line in text.splitlines())
    blocks = groupby((" ".join(line.split()) for line in lines), key=bool)
    return Content(text="\n".join("".join(_unwrap(list(block))) for full, block in blocks if full))


def wrap_joint(line: str, following: str) -> str:
    """What stood between two lines before they were wrapped."""
    is_compound = _BROKEN_AT_HYPHEN.match(line[-2:]) and not following.startswith(("and ", "or "))
    return "" if is_compound or (is_unspaced(line[-1:]) and is_unspaced(following[:1])) else " "


def is_unspaced(character: str) -> bool:
    """Whether it is of Chinese or Japanese writing, which has no spaces between words."""
    return "\u3000" <= character <= "\u9fff" or "\uff00" <= character <= "\uff9f"


def _unwrap(lines: list[str]) -> Iterator[str]:
    # A long address cannot be broken, so it says nothing of the margin.
    width = max((len(line) for line in lines if " " in line or not line.isascii()), default=0)
    yield lines[0]
    for line, following in pairwise(lines):
        yield wrap_joint(line, following) if _runs_on(line, following, width) else "\n"
        yield following


def _runs_on(line: str, following: str, width: int) -> bool:
    """Whether a line break is a wrap, and not the end of a paragraph, heading or list item."""
    is_open = not _SENTENCE_END.search(line[-8:])
    if _LIST_ITEM.match(following) and (not is_open or _LIST_ITEM.match(line)):
        return False
    if is_open and (following[0].islower() or line[-1] in ",、"):
        return True
    if width not in WRAP_WIDTHS or (not is_open and width > WIDEST_USUAL_MARGIN):
        return False
    next_word = following.partition(" ")[0]
    return len(line) + len(next_word) >= width or (is_open and len(line) > 0.7 * width)
