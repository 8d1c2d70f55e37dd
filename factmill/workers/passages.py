"""Cutting a document into passages that the encoder reads in one pass."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from factmill.schemas.passages import Passage
from factmill.workers.pieces import WordPieces
from factmill.workers.segmenter import Document

# With their markers, the longest training documents have about 700 pieces.
MAX_PASSAGE_PIECES = 600
# A longer document is cut to about the length of a common training document.
USUAL_PASSAGE_PIECES = 360
# A cut inside a paragraph parts entities that belong together, so pairs are scored across it.
OVERLAP_PIECES = 120


class Excerpt:
    """Some of a document's sentences, as a passage whose words can be traced back."""

    def __init__(self, document: Document, own: range, carried: int | None = None) -> None:
        """`carried` is an earlier sentence that goes first, to say whom the others are about."""
        self.own = own
        self.carried = carried
        self.sentences = [*own] if carried is None else [carried, *own]
        bounds = document.segments.sentence_bounds
        numbers = [np.arange(bounds[each], bounds[each + 1]) for each in self.sentences]
        starts = np.cumsum([0, *map(len, numbers)]).tolist()
        self.first_own_word = 0 if carried is None else starts[1]
        self.offsets = document.segments.words[np.concatenate(numbers)]  # [words, 2]
        self.passage = Passage(
            words=[word for each in self.sentences for word in document.words(each)],
            sentence_starts=starts[:-1],
        )


def plan_passages(document: Document, pieces: WordPieces, *, overlap: bool = False) -> list[range]:
    """Runs of sentences that end with a section, else with a paragraph, else with a sentence."""
    count = len(document.segments.sentence_bounds) - 1
    sizes = [sum(map(len, map(pieces.of, document.words(each)))) for each in range(count)]
    totals = np.cumsum([0, *sizes])
    if totals[-1] <= MAX_PASSAGE_PIECES:
        return [range(count)] if count else []

    text, sentences = document.content.text, document.segments.sentences()
    starts = np.array([start for start, _ in sentences])
    section_starts = set(
        starts.searchsorted([end for _, end in document.content.headings]).tolist()
    )
    paragraph_starts = [
        number
        for number, (before, after) in enumerate(pairwise(sentences), start=1)
        if "\n" in text[before.end : after.start]
    ]
    passages: list[range] = []
    for first, end in _paragraphs([0, *paragraph_starts, count], totals):
        fits = passages and totals[end] - totals[passages[-1].start] <= USUAL_PASSAGE_PIECES
        if fits and first not in section_starts:
            first = passages.pop().start
        passages.append(range(first, end))
    if not overlap:
        return passages
    whole = {0, *paragraph_starts}
    return [own if own.start in whole else _reaching_back(own, totals) for own in passages]


def _reaching_back(own: range, totals: np.ndarray) -> range:
    earliest = max(totals[own.start] - OVERLAP_PIECES, totals[own.stop] - MAX_PASSAGE_PIECES)
    return range(min(max(1, int(totals.searchsorted(earliest))), own.start), own.stop)


def _paragraphs(bounds: Sequence[int], totals: np.ndarray) -> Iterator[tuple[int, int]]:
    """Each paragraph's first and end sentence. One that is too long comes in even parts."""
    for first, end in pairwise(bounds):
        size = totals[end] - totals[first]
        parts = 1 if size <= MAX_PASSAGE_PIECES else math.ceil(size / USUAL_PASSAGE_PIECES)
        cuts = totals.searchsorted(np.linspace(totals[first], totals[end], parts + 1)[1:-1])
        yield from pairwise(sorted({first, *cuts.tolist(), end}))
