"""Mention tags: 0 is outside, 1 + 2t begins a mention of type t, and 2 + 2t continues it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from factmill.schemas.passages import WordMention
from factmill.workers.batches import Integers


def decode_mentions(
    logits: NDArray[np.float32], sentence_starts: Sequence[int], entity_types: Sequence[str]
) -> list[WordMention]:
    """The likeliest mentions, none of which crosses a sentence boundary. [words, tags]"""
    tags = logits.argmax(1)
    previous = np.roll(tags, 1)
    previous[list(sentence_starts)] = 0
    is_stray = _continues(tags) & (previous != tags) & (previous != tags - 1)
    for start, end in pairwise([*sentence_starts, len(tags)]):
        if is_stray[start:end].any():  # Elsewhere each word's best tag is the best path already.
            tags[start:end] = _viterbi(logits[start:end])

    bounds = np.r_[np.flatnonzero(~_continues(tags)), len(tags)].tolist()
    return [
        WordMention(start, end, entity_types[tags[start] // 2])
        for start, end in pairwise(bounds)
        if tags[start]
    ]


def _continues(tags: Integers) -> NDArray[np.bool_]:
    return np.asarray((tags > 0) & (tags % 2 == 0))


def _viterbi(logits: NDArray[np.float32]) -> list[int]:
    tags = np.arange(logits.shape[1])
    before = tags[:, None]
    is_allowed = ~_continues(tags) | (before == tags) | (before == tags - 1)
    transitions = np.where(is_allowed, 0, -np.inf)

    best = logits[0] + transitions[0]
    origins = []
    for word_logits in logits[1:]:
        paths = best[:, None] + transitions
        origins.append(paths.argmax(0))
        best = paths.max(0) + word_logits
    path = [int(best.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]
