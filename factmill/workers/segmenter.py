"""Words and sentences, with their offsets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Self

import numpy as np

from factmill.schemas.documents import Content, Span
from factmill.schemas.errors import FactmillError
from factmill.workers.japanese import JapaneseWords, japanese_breaks
from factmill.workers.sentences import sentence_starts, spaced_breaks

# spaCy's patterns take quadratic time in a run without spaces, and its memory follows its input.
_MAX_RUN = 120
_STRETCH = re.compile(rf"(?:\S{{1,{_MAX_RUN}}}(?:[^\S\n]+|$)){{1,5000}}|\S{{1,{_MAX_RUN}}}", re.M)
_MAX_VOCABULARY = 100_000


@dataclass(frozen=True, kw_only=True)
class Segments:
    words: np.ndarray  # [words, 2]: start and end offsets
    sentence_bounds: np.ndarray  # [sentences + 1]: each one's first word, then the word count

    @classmethod
    def of_spans(cls, words: Sequence[Span], sentences: Sequence[Span]) -> Self:
        offsets = np.array(words, np.int64).reshape(-1, 2)
        firsts = offsets[:, 0].searchsorted([start for start, _ in sentences])
        return cls(words=offsets, sentence_bounds=np.unique(np.r_[firsts, len(offsets)]))

    def sentences(self) -> list[Span]:
        starts = self.words[self.sentence_bounds[:-1], 0]
        ends = self.words[self.sentence_bounds[1:] - 1, 1]
        return list(map(Span, starts.tolist(), ends.tolist()))


@dataclass(frozen=True)
class Document:
    content: Content
    segments: Segments

    def words(self, sentence: int) -> list[str]:
        first, end = self.segments.sentence_bounds[sentence : sentence + 2]
        text = self.content.text
        return [text[start:stop] for start, stop in self.segments.words[first:end].tolist()]


def check_installed(language: str) -> None:
    if language == "ja" and not (find_spec("sudachipy") and find_spec("sudachidict_core")):
        raise FactmillError("Japanese needs a dictionary: install factmill with its extra [ja]")


class Segmenter:
    def __init__(self, language: str) -> None:
        check_installed(language)
        self._words = JapaneseWords() if language == "ja" else _SpacyWords(language)
        self._breaks = japanese_breaks if language == "ja" else spaced_breaks

    def __call__(self, content: Content) -> Segments:
        """Headings are not prose, so they get no words. Every line ends a sentence."""
        if content.annotation:
            return Segments.of_spans(content.annotation.words, content.annotation.sentences)
        text, heading_starts = content.text, {start for start, _ in content.headings}
        words, firsts, count = [np.empty((0, 2), np.int64)], [], 0
        for line in re.finditer(r"\S.*", text):
            if line.start() in heading_starts:
                continue
            offsets = self._words(text, *line.span())
            firsts += [count + first for first in sentence_starts(text, offsets, self._breaks)]
            words.append(offsets)
            count += len(offsets)
        return Segments(words=np.concatenate(words), sentence_bounds=np.array([*firsts, count]))


class _SpacyWords:
    def __init__(self, language: str) -> None:
        self._language = language
        self._start_afresh()

    def __call__(self, text: str, start: int, end: int) -> np.ndarray:
        return np.concatenate(list(map(self._words, _STRETCH.finditer(text, start, end))))

    def _words(self, stretch: re.Match[str]) -> np.ndarray:
        if len(self._pipeline.vocab) > _MAX_VOCABULARY:
            self._start_afresh()
        columns = self._pipeline.tokenizer(stretch[0]).to_array(["IDX", "LENGTH", "IS_SPACE"])
        columns = columns.astype(np.int64)
        return np.asarray(columns[columns[:, 2] == 0, :2].cumsum(1) + stretch.start())

    def _start_afresh(self) -> None:
        """spaCy remembers every word it meets, for ever."""
        import spacy  # Late, so that the models and their benchmark run where spaCy is absent.

        self._pipeline = spacy.blank(self._language)
