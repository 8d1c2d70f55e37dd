"""Pairs of relations that say the same, of which a person need only see one."""

from collections.abc import Iterable, Sequence

from factmill.schemas.docred import Label
from factmill.schemas.relations import RelationSet

Triple = tuple[int, str, int]


class Inverses:
    def __init__(self, relation_set: RelationSet) -> None:
        self._ranks = {relation.id: rank for rank, relation in enumerate(relation_set.relations)}
        self._implied = {
            relation.id: (*relation.inverse, *[relation.id] * relation.symmetric)
            for relation in relation_set.relations
        }

    def of(self, label: Label) -> list[Label]:
        """What a label implies from its object to its subject, on the same evidence."""
        subject, relation, target, evidence = label
        return [Label(target, each, subject, evidence) for each in self._implied.get(relation, ())]

    def key(self, label: Label) -> Triple:
        """The same for two labels that imply each other."""
        same = [each for each in self.of(label) if label in self.of(each)]
        if not same:
            return label[:3]
        return min([label, *same], key=lambda each: (self._ranks[each.relation], each.subject))[:3]

    def folded(self, labels: Iterable[Label]) -> list[Label]:
        """The labels to show: each of the others is implied by one of these.

        A father implies a child but not the other way round, so the father is shown.
        """
        remaining = distinct(labels)
        implied = {each[:3] for label in remaining for each in self.of(label)}
        shown: dict[Triple, Label] = {}
        hidden: set[Triple] = set()
        for label in sorted(
            remaining,
            key=lambda each: (each[:3] in implied, not self.of(each), each[:3] != self.key(each)),
        ):
            if label[:3] not in hidden:
                shown[label[:3]] = label
                hidden.update(each[:3] for each in self.of(label))
        return [label for label in remaining if label[:3] in shown]

    def completed(self, labels: Sequence[Label]) -> list[Label]:
        known = {label[:3] for label in labels}
        implied = distinct(each for label in labels for each in self.of(label))
        return [*labels, *(each for each in implied if each[:3] not in known)]


def distinct(labels: Iterable[Label]) -> list[Label]:
    """Each triple once, with the evidence of all its repeats."""
    merged: dict[Triple, Label] = {}
    for label in labels:
        if earlier := merged.get(label[:3]):
            label = label._replace(evidence=tuple(sorted({*earlier.evidence, *label.evidence})))
        merged[label[:3]] = label
    return list(merged.values())
