"""Where sentences start. spaCy's sentencizer breaks at "No. 1", and never after "U.S."."""

from collections.abc import Callable, Iterator

import numpy as np

MAX_SENTENCE_WORDS = 200

_STOPS = frozenset(".!?。！？")
_CLOSERS = frozenset(")]”’»」』）")
_STRAIGHT_QUOTES = frozenset("\"'")
_BRACKET_DEPTH = {"(": 1, "（": 1, ")": -1, "）": -1}
_LONGEST_ASIDE = 30
# Those that spaCy splits from their full stop.
_ABBREVIATIONS = frozenset(
    """abbr Adm approx Apr Assn Ave Blvd Brig ca Capt cf Cmdr Col Cpl Dept est feat fl Fr ft Ft Hon
    Hons lit Lt Maj No Nos Op op Pres pp pron Pt Pvt Rt Sgt Sr Ste Sts translit Vol vol
    Vs""".split()  # noqa: SIM905
)
# After an abbreviation, only these show that its full stop ended the sentence as well.
_OPENERS = frozenset(
    """After Although As At During For He Her His However In It Its On She Since The Their There
    These They This When While""".split()  # noqa: SIM905
)


Breaks = Callable[[str, list[list[int]]], Iterator[int]]
"""A language's rule: from a text and its words' spans to the words that follow a sentence's end."""


def sentence_starts(text: str, words: np.ndarray, breaks: Breaks) -> list[int]:
    """The numbers of the words that start a sentence, among one line's words [words, 2]."""
    starts = [0]
    for start in [*breaks(text, words.tolist()), len(words)]:
        starts += range(starts[-1] + MAX_SENTENCE_WORDS, start, MAX_SENTENCE_WORDS)
        starts.append(start)
    return starts[:-1]


def spaced_breaks(text: str, spans: list[list[int]]) -> Iterator[int]:
    before_stop = stop = previous = ""
    depth = opened_at = previous_end = 0
    for number, (start, end) in enumerate(spans):
        word = text[start:end]
        closes = word in _CLOSERS or (word in _STRAIGHT_QUOTES and start == previous_end)
        if stop and not closes:
            is_aside = depth > 0 and number - opened_at < _LONGEST_ASIDE
            if not is_aside and _starts_sentence(before_stop, stop, word):
                depth = 0
                yield number
            stop = ""
        if word[-1] in _STOPS:
            before_stop, stop = previous, word
        if word in _BRACKET_DEPTH:
            depth, opened_at = max(0, depth + _BRACKET_DEPTH[word]), number
        previous, previous_end = word, end


def _starts_sentence(before_stop: str, stop: str, word: str) -> bool:
    if word[0].islower() or word[0] in _STOPS or word[0] in ",;:–-":
        return False
    is_abbreviation = stop[0] not in _STOPS or (stop == "." and before_stop in _ABBREVIATIONS)
    return word in _OPENERS if is_abbreviation else True
