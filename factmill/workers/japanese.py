"""Japanese words and sentences. The words are Sudachi's, which the extra `ja` installs."""

import re
from collections.abc import Iterator

import numpy as np

# Sudachi takes 49,149 bytes at once, and 65,535 once it has normalised them.
_STRETCH = re.compile(r"\S{1,1000}(?!\S)|\S{0,999}[。、]|\S{1,1000}")
# A name can start or end within what the dictionary has as one word.
_WORD_PART = re.compile(r"[・＝=]|[^・＝=]+")

_STOPS = frozenset("。｡!?！？")
_FULL_STOPS = frozenset(".．")
_OPENERS = frozenset("(（「『【〈《〔｢“")
_CLOSERS = frozenset(")）」』】〉》〕｣”")
_LONGEST_ASIDE = 80
# No sentence starts with these, so the stop before them belongs to a name or a quotation.
_CONTINUATIONS = frozenset("は が の を に へ と や も から など って 、 ， , ・".split())  # noqa: SIM905


class JapaneseWords:
    def __init__(self) -> None:
        from sudachipy import Dictionary, SplitMode

        # The shortest units, as a mention cannot end within a word.
        self._tokenizer = Dictionary().tokenizer(SplitMode.A)

    def __call__(self, text: str, start: int, end: int) -> np.ndarray:
        spans = [
            part.span()
            for stretch in _STRETCH.finditer(text, start, end)
            for word in self._tokenizer.tokenize(stretch[0])
            for part in _WORD_PART.finditer(
                text, stretch.start() + word.begin(), stretch.start() + word.end()
            )
        ]
        return np.array(spans, np.int64).reshape(-1, 2)


def japanese_breaks(text: str, spans: list[list[int]]) -> Iterator[int]:
    """A sentence ends at a stop that is not within brackets or quotation marks."""
    depth = opened_at = 0
    has_stopped = False
    for number, (start, end) in enumerate(spans):
        word = text[start:end]
        if has_stopped and word[0] not in _STOPS and word[0] not in _CLOSERS:
            is_aside = depth > 0 and number - opened_at < _LONGEST_ASIDE
            is_quoted = text[spans[number - 1][1] - 1] in _CLOSERS and word[0] not in _OPENERS
            if not (is_aside or is_quoted or word in _CONTINUATIONS):
                depth = 0
                yield number
            has_stopped = False
        has_stopped |= word[-1] in _STOPS or _is_full_stop(text, start, end)
        for character in word:
            if character in _OPENERS:
                depth, opened_at = depth + 1, number
            elif character in _CLOSERS:
                depth = max(0, depth - 1)


def _is_full_stop(text: str, start: int, end: int) -> bool:
    """Some writers end a sentence with one. Unlike an initial's, it follows hiragana."""
    return text[start:end] in _FULL_STOPS and "ぁ" <= text[start - 1 : start] <= "ん"
