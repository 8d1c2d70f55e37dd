import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from factmill.schemas.passages import Passage, WordMention
from factmill.workers.coreference import cluster, name_features
from factmill.workers.tags import decode_mentions

TYPES = ["PER", "LOC"]


def is_valid(tags, passage):
    continues = [tag > 0 and tag % 2 == 0 for tag in [*tags, 0]]
    return all(
        (not continues[i] or (i not in passage.sentence_starts and tags[i - 1] in (tag, tag - 1)))
        and (word != "of" or not tag or continues[i + 1])
        for i, (word, tag) in enumerate(zip(passage.words, tags, strict=True))
    )


@given(st.integers(0, 10_000), st.integers(1, 4), st.sets(st.integers(1, 3)))
def test_decoding_finds_the_best_valid_path(seed, words, breaks):
    random = np.random.default_rng(seed)
    logits = random.normal(size=(words, 5)).astype(np.float32)
    starts = [0, *sorted(word for word in breaks if word < words)]
    passage = Passage(words=random.choice(["Isle", "of"], words).tolist(), sentence_starts=starts)
    paths = [tags for tags in itertools.product(range(5), repeat=words) if is_valid(tags, passage)]
    best = max(paths, key=lambda tags: logits[range(words), tags].sum())

    decoded = [0] * words
    for start, end, kind in decode_mentions(logits, passage, TYPES):
        begins = 1 + 2 * TYPES.index(kind)
        decoded[start:end] = [begins] + [begins + 1] * (end - start - 1)
    assert tuple(decoded) == best


def test_a_mention_joins_by_its_mean_probability():
    probabilities = np.float32(
        [[1, 0.9, 0.8, 0.9], [0.9, 1, 0.1, 0.4], [0.8, 0.1, 1, 0.6], [0.9, 0.4, 0.6, 1]]
    )
    assert cluster(probabilities) == [[0, 1, 3], [2]]


def test_name_features():
    words = ["Ada", "Lovelace", "LOVELACE"]
    features = name_features(words, [WordMention(0, 2, "PER"), WordMention(2, 3, "PER")])
    assert features[0, 1].tolist() == [0, 1, 0.5, 1, 0]
    assert features[0, 0].tolist() == [1] * 5
