"""Relabelling a data set with another relation set's relations and entity types."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from factmill.schemas.docred import Label, LabelledDocument
from factmill.schemas.errors import FactmillError
from factmill.schemas.relations import Relation, RelationSet

_SOURCE = re.compile(r"(?:(\S+) )?(\^?)([^\s^]+)")


@dataclass(frozen=True, kw_only=True)
class LabelMapping:
    inputs: tuple[str, ...]
    entity_types: dict[str, str] = field(default_factory=dict)
    """The new name of each type that gets one."""
    relations: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """What each new relation is made from. One that is not listed is made from its own id.

    "^P22" swaps subject and object, and "LOC P17" holds only if the new subject is a LOC.
    """

    def __post_init__(self) -> None:
        for sources in self.relations.values():
            if strays := [source for source in sources if not _SOURCE.fullmatch(source)]:
                raise ValueError(f"{strays[0]!r} is not of the form P1, ^P1 or TYPE P1")


class _Rule(NamedTuple):
    relation: Relation
    swaps: bool
    subject_type: str | None


class Relabeller:
    """Adds the set's inverses, and drops the triples that its types rule out."""

    def __init__(self, mapping: LabelMapping, relation_set: RelationSet) -> None:
        self._types = mapping.entity_types
        self._relations = {relation.id: relation for relation in relation_set.relations}
        if strays := mapping.relations.keys() - self._relations.keys():
            raise FactmillError(
                f"the mapping makes {min(strays)}, which is not in the relation set"
            )
        self._rules: dict[str, list[_Rule]] = defaultdict(list)
        for id, relation in self._relations.items():
            for source in filter(None, map(_SOURCE.fullmatch, mapping.relations.get(id, [id]))):
                self._rules[source[3]].append(_Rule(relation, bool(source[2]), source[1]))

    def __call__(self, document: LabelledDocument) -> LabelledDocument:
        entities = [
            [mention._replace(type=self._types.get(mention.type, mention.type)) for mention in each]
            for each in document.passage.entities
        ]
        types = [entity[0].type for entity in entities]
        evidence: dict[tuple[int, str, int], set[int]] = defaultdict(set)
        for label in document.labels or ():
            for subject, relation, object_ in self._triples(label, types):
                if _allows(relation, types[subject], types[object_]):
                    evidence[subject, relation.id, object_].update(label.evidence)
        labels = [Label(*triple, tuple(sorted(evidence[triple]))) for triple in evidence]
        return dataclasses.replace(
            document,
            passage=dataclasses.replace(document.passage, entities=entities),
            labels=None if document.labels is None else labels,
        )

    def _triples(self, label: Label, types: Sequence[str]) -> Iterator[tuple[int, Relation, int]]:
        for relation, swaps, subject_type in self._rules[label.relation]:
            subject, object_ = (label.subject, label.object)[:: -1 if swaps else 1]
            if subject_type in (None, types[subject]):
                yield subject, relation, object_
                for inverse in (relation.id,) if relation.symmetric else relation.inverse:
                    yield object_, self._relations[inverse], subject


def _allows(relation: Relation, subject_type: str, object_type: str) -> bool:
    sides = (subject_type, relation.subject_types), (object_type, relation.object_types)
    return all(not allowed or given in allowed for given, allowed in sides)
