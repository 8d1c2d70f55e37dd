"""Documents in DocRED's JSON layout, which Re-DocRED and JacRED share."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from factmill.schemas.errors import FactmillError
from factmill.schemas.passages import Passage, WordMention

_JSON_NAMES = {str: "a string", int: "a whole number", list: "a list"}
_T = TypeVar("_T")


class Label(NamedTuple):
    """A true relation between two entities, by number, with its evidence sentences, if known."""

    subject: int
    relation: str
    object: int
    evidence: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelledDocument:
    title: str
    passage: Passage
    names: Sequence[Sequence[str]]
    """Each entity's mentions, as the file spells them."""
    labels: Sequence[Label] | None
    """None if they are withheld, as in DocRED's test set."""


def parse_document(fields: Any) -> LabelledDocument:
    """Check one decoded document, and count its words through the whole text."""
    title = json_field(fields, "title", str)
    sentences = json_field(fields, "sents", list)
    if not all(_is_list_of(sentence, str) for sentence in sentences):
        raise FactmillError("'sents' must be a list of sentences, each a list of words")
    bounds = [0, *itertools.accumulate(map(len, sentences))]
    vertices = json_field(fields, "vertexSet", list)
    if not all(isinstance(mentions, list) and mentions for mentions in vertices):
        raise FactmillError("'vertexSet' must be a list of entities, each a list of mentions")
    words = [word for sentence in sentences for word in sentence]
    passage = Passage(
        words=words,
        sentence_starts=bounds[:-1],
        entities=[[_parse_mention(one, words, bounds) for one in each] for each in vertices],
    )
    names = [[json_field(mention, "name", str) for mention in each] for each in vertices]
    labels = None
    if fields.get("labels") is not None:
        labels = [parse_label(label, passage) for label in json_field(fields, "labels", list)]
    return LabelledDocument(title=title, passage=passage, names=names, labels=labels)


def document_fields(document: LabelledDocument) -> dict[str, Any]:
    """DocRED's layout, as `parse_document` reads it."""
    passage = document.passage
    bounds = [*passage.sentence_starts, len(passage.words)]
    fields: dict[str, Any] = {
        "title": document.title,
        "sents": [passage.words[first:after] for first, after in itertools.pairwise(bounds)],
        "vertexSet": [
            [
                {
                    "name": name,
                    "sent_id": (sentence := passage.sentence_of(mention)),
                    "pos": [mention.start - bounds[sentence], mention.end - bounds[sentence]],
                    "type": mention.type,
                }
                for mention, name in zip(mentions, names, strict=True)
            ]
            for mentions, names in zip(passage.entities, document.names, strict=True)
        ],
    }
    if document.labels is not None:
        fields["labels"] = [
            {"h": h, "t": t, "r": r, "evidence": list(evidence)}
            for h, r, t, evidence in document.labels
        ]
    return fields


def parse_label(fields: Any, passage: Passage, subject: str = "h", object: str = "t") -> Label:
    """`subject` and `object` name the fields with the entities' numbers."""
    pair = json_field(fields, subject, int), json_field(fields, object, int)
    for entity in pair:
        _check_number("entity", entity, len(passage.entities))
    evidence = fields.get("evidence") or []
    if not _is_list_of(evidence, int):
        raise FactmillError("'evidence' must be a list of sentence numbers")
    for sentence in evidence:
        _check_number("sentence", sentence, len(passage.sentence_starts))
    return Label(pair[0], json_field(fields, "r", str), pair[1], tuple(sorted(set(evidence))))


def json_field(fields: Any, name: str, kind: type[_T]) -> _T:
    if not isinstance(fields, dict) or name not in fields:
        raise FactmillError(f"expected an object with '{name}', as in DocRED's layout")
    value = fields[name]
    if type(value) is not kind:
        raise FactmillError(f"'{name}' must be {_JSON_NAMES[kind]}, not {value!r:.40}")
    return value


def _parse_mention(fields: Any, words: Sequence[str], bounds: Sequence[int]) -> WordMention:
    sentence = json_field(fields, "sent_id", int)
    _check_number("sentence", sentence, len(bounds) - 1)
    span = json_field(fields, "pos", list)
    if len(span) != 2 or not _is_list_of(span, int):
        raise FactmillError(f"'pos' must be [first word, end word], not {span!r:.40}")
    start, end = span
    if start == end:  # JacRED marks a part of a word so.
        end += 1
    offset = bounds[sentence]
    if not 0 <= start < end <= bounds[sentence + 1] - offset:
        raise FactmillError(f"the mention at words {span} lies outside sentence {sentence}")
    start, end = offset + start, offset + end
    # JacRED cuts the last word off 2% of its spans, as off the "日" of a date before a dash.
    name = "".join(json_field(fields, "name", str).split())
    if end < bounds[sentence + 1] and words[end] and name == "".join(words[start : end + 1]):
        end += 1
    return WordMention(start, end, json_field(fields, "type", str))


def _check_number(what: str, number: int, count: int) -> None:
    if not 0 <= number < count:
        raise FactmillError(f"there is no {what} {number}: the document has {count}, from 0")


def _is_list_of(values: Any, kind: type) -> bool:
    return isinstance(values, list) and set(map(type, values)) <= {kind}
