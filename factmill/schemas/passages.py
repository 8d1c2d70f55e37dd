"""Text as models read it, in one pass: words, sentences and entities by word number."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class WordMention(NamedTuple):
    """The words `start` up to, not including, `end`, counted through the whole passage."""

    start: int
    end: int
    type: str


Entity = Sequence[WordMention]


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    words: Sequence[str]
    sentence_starts: Sequence[int]
    """The number of each sentence's first word."""
    entities: Sequence[Entity] = ()

    def sentence_of(self, mention: WordMention) -> int:
        return bisect_right(self.sentence_starts, mention.start) - 1

    def sentences_of(self, entity: int) -> list[int]:
        return sorted(set(map(self.sentence_of, self.entities[entity])))
