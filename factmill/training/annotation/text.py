"""Labelled documents as text with character offsets, and the way back to words."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

from factmill.schemas.docred import Label, LabelledDocument
from factmill.schemas.documents import Mention
from factmill.schemas.passages import Passage, WordMention
from factmill.workers.annotated import spaces_after

# Line breaks and control characters inside a word, and what XML forbids.
_TO_SPACE = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, 0xFFFE, 0xFFFF], " ")


class Word(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Text:
    """A document with one sentence to a line."""

    document: LabelledDocument
    spaces: Sequence[bool]
    """Whether a space follows each word."""

    @classmethod
    def of(cls, document: LabelledDocument) -> Self:
        return cls(document, spaces_after(document))

    @cached_property
    def sentences(self) -> list[list[Word]]:
        passage, sentences, at = self.document.passage, [], 0
        for first, after in pairwise([*passage.sentence_starts, len(passage.words)]):
            words = []
            for number in range(first, after):
                at += number > first and self.spaces[number - 1]
                word = passage.words[number]
                words.append(Word(at, at := at + (len(word) or 1), word))
            sentences.append(words)
            at += 1 if words else 2  # A sentence without words is one space.
        return sentences

    @cached_property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence]

    @cached_property
    def lines(self) -> list[str]:
        return [_line(words).translate(_TO_SPACE) or " " for words in self.sentences]

    @cached_property
    def line_starts(self) -> list[int]:
        return [*accumulate((len(line) + 1 for line in self.lines), initial=0)][:-1]

    @cached_property
    def string(self) -> str:
        return "".join(line + "\n" for line in self.lines)

    @cached_property
    def mentions(self) -> list[Mention]:
        """In the document's order, and with its spelling of each."""
        words, document = self.words, self.document
        return [
            Mention(words[first].start, words[after - 1].end, name, entity_type, entity)
            for entity, mentions in enumerate(document.passage.entities)
            for (first, after, entity_type), name in zip(
                mentions, document.names[entity], strict=True
            )
        ]

    @property
    def labels(self) -> Sequence[Label]:
        return self.document.labels or ()

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1


def assemble(
    title: str,
    words: Iterable[Word],
    sentence_starts: Mapping[int, int],
    mentions: Sequence[Mention],
    labels: Iterable[Label] | None,
) -> Text:
    """A document from character offsets, in which every mention is whole words of one sentence.

    Words are cut where a mention ends inside them, and sentences that a mention spans are joined.
    The labels refer to `Mention.entity` and to the keys of `sentence_starts`, which may have gaps.
    """
    cuts = sorted({offset for mention in mentions for offset in mention[:2]})
    pieces = [piece for word in words for piece in _cut(word, cuts)]
    starts, ends = [word.start for word in pieces], [word.end for word in pieces]
    entities: dict[int, list[tuple[WordMention, str]]] = {}
    inside: set[int] = set()
    for start, end, name, entity_type, entity in sorted(mentions, key=lambda each: each.entity):
        first, after = bisect_right(ends, start), bisect_left(starts, end)
        if first < after:
            entities.setdefault(entity, []).append((WordMention(first, after, entity_type), name))
            inside.update(range(first + 1, after))

    first_words: list[int] = []
    sentence_numbers: dict[int, int] = {}
    for number, start in sentence_starts.items():
        if (first := bisect_left(starts, start)) not in inside:
            first_words.append(first)
        sentence_numbers[number] = len(first_words) - 1
    if labels is not None:
        labels = _renumbered(labels, {old: n for n, old in enumerate(entities)}, sentence_numbers)
    passage = Passage(
        words=[word.text for word in pieces],
        sentence_starts=first_words,
        entities=[[mention for mention, _ in each] for each in entities.values()],
    )
    names = [[name for _, name in each] for each in entities.values()]
    document = LabelledDocument(title=title, passage=passage, names=names, labels=labels)
    return Text(document, [word.end < following.start for word, following in pairwise(pieces)])


def supported(
    labels: Iterable[Label], entities: Container[int], sentences: Container[int]
) -> list[Label]:
    """The labels that keep both entities and, if they had evidence, some of it."""
    return [
        label
        for label in labels
        if label.subject in entities
        and label.object in entities
        and (not label.evidence or any(number in sentences for number in label.evidence))
    ]


def _renumbered(
    labels: Iterable[Label], entities: Mapping[int, int], sentences: Mapping[int, int]
) -> list[Label]:
    return [
        Label(
            entities[subject],
            relation,
            entities[target],
            tuple(sorted({sentences[number] for number in evidence if number in sentences})),
        )
        for subject, relation, target, evidence in supported(labels, entities, sentences)
    ]


def _cut(word: Word, cuts: Sequence[int]) -> Iterator[Word]:
    inner = cuts[bisect_right(cuts, word.start) : bisect_left(cuts, word.end)]
    if not inner:
        yield word
        return
    for start, end in pairwise([word.start, *inner, word.end]):
        yield Word(start, end, word.text[start - word.start : end - word.start])


def _line(words: Sequence[Word]) -> str:
    ends = [word.start for word in words[1:]] + [word.end for word in words[-1:]]
    return "".join(word.text.ljust(end - word.start) for word, end in zip(words, ends, strict=True))
