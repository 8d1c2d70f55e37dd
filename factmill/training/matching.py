"""Deciding which true triple, if any, each predicted triple stands for."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

from factmill.schemas.docred import Label, LabelledDocument
from factmill.schemas.documents import Candidate
from factmill.schemas.passages import Entity, Passage

Matches = list[Label | None]


@dataclass(frozen=True, slots=True)
class Prediction:
    """What a system says about one document. `passage` holds the entities that it worked with."""

    passage: Passage
    candidates: Sequence[Candidate]


def match_by_number(document: LabelledDocument, candidates: Sequence[Candidate]) -> Matches:
    """For a system that was given the document's own entities."""
    numbers = [[number] for number in range(len(document.passage.entities))]
    return _match(document, candidates, numbers, numbers)


def match_by_spans(
    document: LabelledDocument, entities: Sequence[Entity], candidates: Sequence[Candidate]
) -> Matches:
    """The strict rule: both entities have exactly the true entities' mentions."""
    true_keys = [[span_set(entity)] for entity in document.passage.entities]
    return _match(document, candidates, [[span_set(entity)] for entity in entities], true_keys)


def match_by_name(
    document: LabelledDocument, names: Sequence[Iterable[str]], candidates: Sequence[Candidate]
) -> Matches:
    """Both entities share a name with the true ones, letter case and spaces aside.

    `names` holds the names of each entity that `candidates` refer to.
    """
    return _match(document, candidates, _folded(names), _folded(document.names))


def span_set(entity: Entity) -> frozenset[tuple[int, int]]:
    return frozenset((mention.start, mention.end) for mention in entity)


def entity_names(passage: Passage) -> list[list[str]]:
    return [
        [" ".join(passage.words[mention.start : mention.end]) for mention in entity]
        for entity in passage.entities
    ]


def true_triples(document: LabelledDocument) -> dict[tuple[int, str, int], Label]:
    return {label[:3]: label for label in document.labels or ()}


def _folded(names: Sequence[Iterable[str]]) -> list[set[str]]:
    return [{"".join(name.casefold().split()) for name in each} for each in names]


def _match(
    document: LabelledDocument,
    candidates: Sequence[Candidate],
    predicted_keys: Sequence[Iterable[Hashable]],
    true_keys: Sequence[Iterable[Hashable]],
) -> Matches:
    """Entities agree if they share a key. The surest candidates choose first, and each true
    triple is taken once, so the matches hold whatever threshold is applied afterwards."""
    owners = defaultdict(list)
    for entity, keys in enumerate(true_keys):
        for key in keys:
            owners[key].append(entity)
    agreeing = [sorted({owner for key in keys for owner in owners[key]}) for keys in predicted_keys]
    free = true_triples(document)
    matches: Matches = [None] * len(candidates)
    for index in sorted(range(len(candidates)), key=lambda index: -candidates[index].margin):
        subject, relation, object_, *_ = candidates[index]
        triples = ((s, relation, o) for s in agreeing[subject] for o in agreeing[object_])
        matches[index] = next((free.pop(triple) for triple in triples if triple in free), None)
    return matches
