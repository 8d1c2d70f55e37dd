"""What a document is about, as its own first lines name it."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from factmill.schemas.documents import Mention
from factmill.workers.segmenter import Document

# "The Ame is a river": without bold type, a subject is a name among the very first words.
_LATEST_FIRST_WORD = 1
_VALUE_TYPES = frozenset({"TIME", "NUM", "DAT", "TIM", "MON", "%"})  # DocRED's, then JacRED's.


class Subject(NamedTuple):
    mention: Mention
    sentence: int


def find_subject(document: Document, mentions: Sequence[Mention]) -> Subject | None:
    """`mentions` are the first passage's, in text order."""
    words, bounds = document.segments.words, document.segments.sentence_bounds
    named = (
        mention
        for start, end in document.content.bold[:1]
        for mention in mentions
        if mention.start < end and start < mention.end
    )
    latest_start = words[min(_LATEST_FIRST_WORD, len(words) - 1), 0]
    opening = (each for each in mentions[:1] if each.start <= latest_start and _is_name(each))
    mention = next(named, None) or next(opening, None)
    if mention is None:
        return None
    word = bisect_right(words[:, 0], mention.start) - 1
    return Subject(mention, bisect_right(bounds, word) - 1)


def _is_name(mention: Mention) -> bool:
    return not mention.text[0].isdigit() and mention.type not in _VALUE_TYPES
