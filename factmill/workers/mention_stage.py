"""From documents of any length to their mentions, with entities merged across passages."""

from collections.abc import Iterable, Sequence

from factmill.schemas.documents import Mention
from factmill.schemas.grouping import in_groups
from factmill.schemas.passages import Entity
from factmill.workers.model import Model
from factmill.workers.passages import Excerpt, plan_passages
from factmill.workers.segmenter import Document
from factmill.workers.subject import Subject, find_subject

PASSAGES_AT_ONCE = 256


def find_mentions(documents: Sequence[Document], model: Model) -> list[Sequence[Mention]]:
    """Each document's mentions in text order: those that came with it, or else the tagger's."""
    registers = [_Register(document) for document in documents]
    plans = [
        (register, plan_passages(register.document, model.tagger_pieces))
        for register in registers
        if register.document.content.annotation is None
    ]
    _tag(((each, each.excerpt(own)) for each, plan in plans for own in plan[:1]), model)
    # The first passage names the subject, which all later ones carry.
    _tag(((each, each.excerpt(own)) for each, plan in plans for own in plan[1:]), model)
    return [
        sorted(given.mentions if (given := each.document.content.annotation) else each.mentions)
        for each in registers
    ]


def _tag(work: Iterable[tuple["_Register", Excerpt]], model: Model) -> None:
    for group in in_groups(work, PASSAGES_AT_ONCE):
        found = model.tagger.find_entities([excerpt.passage for _, excerpt in group])
        for (register, excerpt), entities in zip(group, found, strict=True):
            register.add(excerpt, entities)


class _Register:
    """A document's entities so far, and the names by which later passages find them again."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.mentions: list[Mention] = []
        self._subject: Subject | None = None
        self._entity_count = 0
        self._latest_by_name: dict[tuple[str, str], int] = {}

    def excerpt(self, own: range) -> Excerpt:
        return Excerpt(self.document, own, self._subject.sentence if self._subject else None)

    def add(self, excerpt: Excerpt, entities: Sequence[Entity]) -> None:
        text, offsets = self.document.content.text, excerpt.offsets.tolist()
        own_start = offsets[excerpt.first_own_word][0]
        added = []
        for entity in entities:
            spans = [(offsets[first][0], offsets[end - 1][1], kind) for first, end, kind in entity]
            mentions = [
                Mention(start, end, text[start:end], kind, -1) for start, end, kind in spans
            ]
            if own := [mention for mention in mentions if mention.start >= own_start]:
                number = self._identify(mentions)
                added += [mention._replace(entity=number) for mention in own]
        self.mentions += added
        for mention in sorted(added):
            for name in _names(mention):
                self._latest_by_name[name] = mention.entity
        if excerpt.own.start == 0:
            self._subject = find_subject(self.document, sorted(added))

    def _identify(self, mentions: Sequence[Mention]) -> int:
        if self._subject:
            subject = self._subject.mention
            if any(each.start < subject.end and subject.start < each.end for each in mentions):
                return subject.entity
        # Only the fullest name decides: "Smith" is a name of John Smith and of Jane Smith.
        fullest = max(mentions, key=lambda mention: len(mention.text))
        known = self._latest_by_name.get(_names(fullest)[0])
        if known is not None:
            return known
        self._entity_count += 1
        return self._entity_count - 1


def _names(mention: Mention) -> list[tuple[str, str]]:
    """Its name, then a person's surname. One word is a name only together with its type."""
    words = mention.text.casefold().split()
    if len(words) <= 1:
        return [("".join(words), mention.type)]
    surname = [(words[-1], mention.type)] if mention.type == "PER" else []
    return [(" ".join(words), ""), *surname]
