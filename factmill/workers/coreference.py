"""Which mentions of a passage name the same thing."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from factmill.schemas.passages import WordMention

NAME_FEATURES = 5
_JOIN_PROBABILITY = 0.5


def name_features(words: Sequence[str], mentions: Sequence[WordMention]) -> NDArray[np.float32]:
    """How alike each two names are, letter case aside. [mentions, mentions, NAME_FEATURES]"""
    names = [tuple(word.lower() for word in words[start:end]) for start, end, _ in mentions]
    columns = {word: i for i, word in enumerate({word for name in names for word in name})}
    has_word = np.zeros((len(names), len(columns)), np.float32)
    for row, name in zip(has_word, names, strict=True):
        row[[columns[word] for word in name]] = 1
    shared = has_word @ has_word.T
    sizes = has_word.sum(1)
    features = [
        _equal(names),
        shared == np.minimum.outer(sizes, sizes),
        shared / (np.add.outer(sizes, sizes) - shared),
        _equal([name[-1] for name in names]),
        _equal([name[0] for name in names]),
    ]
    return np.stack(features, axis=-1, dtype=np.float32)


def cluster(probabilities: NDArray[np.float32]) -> list[list[int]]:
    """In text order, a mention joins the cluster that it is likeliest to belong to, on average."""
    clusters: list[list[int]] = []
    totals = np.zeros_like(probabilities)  # [mentions, clusters]
    sizes = np.zeros(len(probabilities), np.float32)
    for mention in range(len(probabilities)):
        means = totals[mention, : len(clusters)] / sizes[: len(clusters)]
        if clusters and means.max() > _JOIN_PROBABILITY:
            chosen = int(means.argmax())
        else:
            chosen = len(clusters)
            clusters.append([])
        clusters[chosen].append(mention)
        totals[:, chosen] += probabilities[:, mention]
        sizes[chosen] += 1
    return clusters


def _equal(values: Sequence[Hashable]) -> NDArray[np.bool_]:
    numbers: dict[Hashable, int] = {}
    numbered = np.array([numbers.setdefault(value, len(numbers)) for value in values])
    return np.asarray(np.equal.outer(numbered, numbered))
