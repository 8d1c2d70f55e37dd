"""What is proposed for a data set's documents, and which documents are taken."""

import dataclasses
import heapq
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from factmill.schemas.docred import Label, LabelledDocument
from factmill.schemas.documents import Candidate
from factmill.schemas.errors import FactmillError
from factmill.schemas.files import FilePath
from factmill.schemas.model import Calibration
from factmill.schemas.relations import SHIPPED_SETS, Relation, RelationSet
from factmill.training.annotation.inverses import Inverses
from factmill.training.annotation.scheme import Scheme
from factmill.training.annotation.text import Text
from factmill.training.files import check_lengths, load_documents

Item = TypeVar("Item")
Proposals = tuple[Scheme, Iterable[Text]]


@dataclass(frozen=True)
class Choice:
    limit: int | None
    cross_sentence: bool

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 1:
            raise FactmillError(f"the limit must be at least 1, not {self.limit}")

    @property
    def needed(self) -> int | None:
        """How many documents must be looked at, if not all."""
        return None if self.cross_sentence else self.limit

    def take(self, items: Iterable[Item], richness: Callable[[Item], int]) -> Iterable[Item]:
        if not self.cross_sentence:
            return islice(items, self.limit)
        if self.limit is None:
            return sorted(items, key=richness, reverse=True)
        return heapq.nlargest(self.limit, items, key=richness)


def count_cross_sentence(
    labels: Iterable[Label], sentences_of: Callable[[int], Iterable[int]], inverses: Inverses
) -> int:
    """The relations to be shown whose two entities share no sentence."""
    return sum(
        set(sentences_of(label.subject)).isdisjoint(sentences_of(label.object))
        for label in inverses.folded(labels)
    )


def confident(
    candidates: Iterable[Candidate], calibration: Calibration, least: float | None
) -> list[Label]:
    if least is None:
        least = calibration.probability(calibration.threshold)
    return [
        Label(subject, relation, target, tuple(sorted(evidence)))
        for subject, relation, target, margin, evidence in candidates
        if calibration.probability(margin) >= least
    ]


def covering(relation_set: RelationSet, relations: Iterable[str], types: Iterable[str]) -> Scheme:
    """A scheme with the set's relations and entity types, and these."""
    others = sorted(set(relations) - relation_set.labels.keys())
    kinds = dict.fromkeys(sorted(set(types) - relation_set.entity_types.keys()), "other")
    return Scheme(
        RelationSet(
            relations=(*relation_set.relations, *(Relation(id=id, label=id) for id in others)),
            entity_types={**relation_set.entity_types, **kinds},
        )
    )


def own_labels(path: FilePath, choice: Choice, relations: FilePath | None) -> Proposals:
    documents = load_documents(path)
    if all(document.labels is None for document in documents):
        raise FactmillError(f"{path} has no labels: give a model to propose some")
    used = {label.relation for document in documents for label in document.labels or ()}
    types = _entity_types(documents)
    relation_set = RelationSet.load(os.fspath(relations)) if relations else _likeliest(used, types)
    return _chosen(documents, covering(relation_set, used, types), choice)


def predicted_labels(
    path: FilePath, choice: Choice, name: FilePath, min_confidence: float | None
) -> Proposals:
    """The model's relations between the file's entities, in place of the file's labels."""
    from factmill.training.predicting import predict
    from factmill.workers.model import Model

    documents = load_documents(path)[: choice.needed]
    check_lengths(documents, path)
    model = Model.load(os.fspath(name))
    config = model.config
    relation_set = RelationSet.load(config.relation_set, model.folder.path)
    scheme = covering(relation_set, config.architecture.relations, _entity_types(documents))
    for number, output in enumerate(predict(model, [each.passage for each in documents])):
        labels = confident(output.candidates, config.given_entities, min_confidence)
        labels = scheme.inverses.completed(labels)
        documents[number] = dataclasses.replace(documents[number], labels=labels)
    return _chosen(documents, scheme, choice)


def _chosen(documents: Sequence[LabelledDocument], scheme: Scheme, choice: Choice) -> Proposals:
    def richness(document: LabelledDocument) -> int:
        labels = document.labels or ()
        return count_cross_sentence(labels, document.passage.sentences_of, scheme.inverses)

    return scheme, map(Text.of, choice.take(documents, richness))


def _likeliest(relations: set[str], types: set[str]) -> RelationSet:
    """The shipped set that has most of these, if it has any of the relations."""
    best = max(
        (RelationSet.load(path.stem) for path in sorted(SHIPPED_SETS.glob("*.json"))),
        key=lambda each: len(relations & each.labels.keys()) + len(types & {*each.entity_types}),
    )
    return RelationSet(relations=()) if relations and relations.isdisjoint(best.labels) else best


def _entity_types(documents: Iterable[LabelledDocument]) -> set[str]:
    entities = (entity for document in documents for entity in document.passage.entities)
    return {mention.type for entity in entities for mention in entity}
