"""Mention tags: 0 is outside, 1 + 2t begins a mention of type t, and 2 + 2t continues it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from factmill.schemas.passages import Passage, WordMention
from factmill.workers.batches import Integers

# No name ends with one of these, but tags that are chosen word by word give "Province of".
_JOINING_WORDS = frozenset(
    "of the a and for in to on at from with de del des di du la von & - – / ( : ,".split()  # noqa: SIM905
)


def decode_mentions(
    logits: NDArray[np.float32], passage: Passage, entity_types: Sequence[str]
) -> list[WordMention]:
    """The likeliest mentions, none of which crosses a sentence boundary. [words, tags]"""
    tags = logits.argmax(1)
    joins = np.array([word in _JOINING_WORDS for word in passage.words])
    previous, is_continued = np.roll(tags, 1), np.roll(_continues(tags), -1)
    previous[list(passage.sentence_starts)] = 0
    is_continued[[start - 1 for start in passage.sentence_starts]] = False
    is_stray = _continues(tags) & (previous != tags) & (previous != tags - 1)
    is_stray |= joins & (tags > 0) & ~is_continued
    for start, end in pairwise([*passage.sentence_starts, len(tags)]):
        if is_stray[start:end].any():  # Elsewhere each word's best tag is the best path already.
            tags[start:end] = _viterbi(logits[start:end], joins[start:end].tolist())

    bounds = np.r_[np.flatnonzero(~_continues(tags)), len(tags)].tolist()
    return [
        WordMention(start, end, entity_types[tags[start] // 2])
        for start, end in pairwise(bounds)
        if tags[start]
    ]


def _continues(tags: Integers) -> NDArray[np.bool_]:
    return np.asarray((tags > 0) & (tags % 2 == 0))


def _viterbi(logits: NDArray[np.float32], joins: Sequence[bool]) -> list[int]:
    tags = np.arange(logits.shape[1])
    before = tags[:, None]
    is_allowed = ~_continues(tags) | (before == tags) | (before == tags - 1)
    after_name = np.where(is_allowed, 0, -np.inf)
    after_joining = np.where(is_allowed & (_continues(tags) | (before == 0)), 0, -np.inf)

    best, origins = logits[0] + after_name[0], []
    # The sentence's end counts as one more word, which is outside.
    for word_logits, is_joined in zip([*logits[1:], 0], joins, strict=True):
        paths = best[:, None] + (after_joining if is_joined else after_name)
        origins.append(paths.argmax(0))
        best = paths.max(0) + word_logits
    path = [0]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[:0:-1]
