"""Labelled documents for the annotation tests: one by hand, and odd ones by hypothesis."""

import json

from hypothesis import strategies as st


def mention(name, sentence, start, end, kind):
    return {"name": name, "sent_id": sentence, "pos": [start, end], "type": kind}


def label(subject, relation, target, *evidence):
    return {"h": subject, "t": target, "r": relation, "evidence": list(evidence)}


GRIEG = {
    "title": "Edvard Grieg",
    "sents": [
        ["Edvard", "Grieg", "was", "born", "in", "Bergen", "."],
        ["Grieg", "married", "Nina", "Hagerup", "in", "Copenhagen", "."],
    ],
    "vertexSet": [
        [mention("Edvard Grieg", 0, 0, 2, "PER"), mention("Grieg", 1, 0, 1, "PER")],
        [mention("Bergen", 0, 5, 6, "LOC")],
        [mention("Nina Hagerup", 1, 2, 4, "PER")],
        [mention("Copenhagen", 1, 5, 6, "LOC")],
    ],
    "labels": [label(0, "P19", 1, 0), label(0, "P26", 2, 1), label(2, "P26", 0, 1)],
}


def write(path, *documents):
    path.write_text(json.dumps(documents), encoding="utf-8")
    return path


_WORDS = st.sampled_from(["Oslo", "&", "<e1>", "&lt;", "😀", "東京", "の", ",", "(", "é", "a\xa0b"])


@st.composite
def odd_documents(draw):
    """With markup among the words, and mentions that nest, overlap and repeat."""
    sentences = draw(st.lists(st.lists(_WORDS, min_size=1, max_size=6), min_size=1, max_size=3))

    @st.composite
    def mentions(draw):
        number = draw(st.integers(0, len(sentences) - 1))
        start = draw(st.integers(0, len(sentences[number]) - 1))
        end = draw(st.integers(start + 1, len(sentences[number])))
        kind = draw(st.sampled_from(["PER", "LOC"]))
        return mention(" ".join(sentences[number][start:end]), number, start, end, kind)

    entities = draw(st.lists(st.lists(mentions(), min_size=1, max_size=2), min_size=2, max_size=4))
    numbers = st.integers(0, len(entities) - 1)
    relations = st.sampled_from(["P26", "P22", "P40", "P361", "P527", "P19"])
    triples = draw(st.lists(st.tuples(numbers, relations, numbers), unique=True, max_size=6))
    evidence = st.sets(st.integers(0, len(sentences) - 1)).map(sorted)
    labels = [label(*each, *draw(evidence)) for each in triples if each[0] != each[2]]
    labels = labels or [label(0, "P19", 1)]
    return {"title": "<a/b>", "sents": sentences, "vertexSet": entities, "labels": labels}
