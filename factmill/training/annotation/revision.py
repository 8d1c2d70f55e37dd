"""Carrying a person's edits into the document as it was exported, and counting them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from factmill.schemas.docred import Label
from factmill.schemas.documents import Mention
from factmill.training.annotation.annotations import Annotations
from factmill.training.annotation.inverses import Inverses, Triple, distinct
from factmill.training.annotation.standoff import shown_mentions
from factmill.training.annotation.text import Text, assemble


@dataclass
class Revisions:
    """What `review import` found. Edits count a pair of inverses once."""

    documents: int = 0
    unedited_documents: int = 0
    proposals: int = 0
    deletions: int = 0
    substitutions: int = 0
    """Another relation, or the other direction, between the same two entities."""
    additions: int = 0
    evidence_edits: int = 0
    mention_edits: int = 0
    inverses_added: int = 0
    relations: int = 0
    """In the training data, with the inverses."""
    warnings: list[str] = field(default_factory=list)


def revise(text: Text, revised: Annotations, inverses: Inverses, report: Revisions) -> Text:
    """What was not edited comes back as it was, in its order and with its own inverses."""
    title, shown = text.document.title, shown_mentions(text)
    pairs = _pair_mentions(shown, revised.mentions)
    unchanged = sum(_place(old) == _place(new) for old, new in pairs)
    report.mention_edits += len(shown) + len(revised.mentions) - len(pairs) - unchanged

    votes = Counter((old.entity, new.entity) for old, new in pairs)
    successors = dict(pair for pair, _ in reversed(votes.most_common()))
    before = _carried(text.labels, successors)
    drawn = distinct(revised.labels)
    given_loops = {label.relation for label in text.labels if label.subject == label.object}
    if loops := [x for x in drawn if x.subject == x.object and x.relation not in given_loops]:
        report.warnings.append(f"{title!r}: an entity's relations to itself are left out")
        drawn = [label for label in drawn if label not in loops]
    labels = _with_inverses(drawn, before, inverses)
    proposed = _carried(inverses.folded(text.labels), successors)
    _count(proposed, inverses.folded(labels), inverses, report)
    report.inverses_added += len(labels) - len(drawn)

    mentions = list(_in_original_order(text.mentions, [*revised.mentions.values()], successors))
    numbers = {old: n for n, old in enumerate(dict.fromkeys(each.entity for each in mentions))}
    return assemble(
        title,
        text.words,
        dict(enumerate(text.line_starts)),
        [mention._replace(entity=numbers[mention.entity]) for mention in mentions],
        [each._replace(subject=numbers[each[0]], object=numbers[each[2]]) for each in labels],
    )


def _pair_mentions(
    before: Mapping[str, Mention], after: Mapping[str, Mention]
) -> list[tuple[Mention, Mention]]:
    """By place, since BRAT gives a deleted mention's id to the next new one."""
    overlapping = sorted(
        (old[:2] != new[:2], old.type != new.type, old_id != new_id, old_id, new_id)
        for old_id, old in before.items()
        for new_id, new in after.items()
        if old.start < new.end and new.start < old.end
    )
    partners: dict[str, str] = {}
    for *_, old_id, new_id in overlapping:
        if old_id not in partners and new_id not in partners.values():
            partners[old_id] = new_id
    return [(before[old_id], after[new_id]) for old_id, new_id in partners.items()]


def _carried(labels: Sequence[Label], successors: Mapping[int, int]) -> list[Label]:
    """An entity that is gone gets a number below 0, so that its labels count as deleted."""
    return distinct(
        Label(successors.get(subject, ~subject), relation, successors.get(target, ~target), lines)
        for subject, relation, target, lines in labels
    )


def _in_original_order(
    before: Sequence[Mention], after: Sequence[Mention], successors: Mapping[int, int]
) -> Iterator[Mention]:
    new = {(*_place(mention), mention.entity): mention for mention in sorted(after)}
    kept = set()
    for mention in before:
        if (key := (*_place(mention), successors.get(mention.entity, -1))) in new:
            kept.add(key)
            yield mention._replace(entity=key[-1])
    yield from (mention for key, mention in new.items() if key not in kept)


def _with_inverses(
    drawn: Sequence[Label], before: Sequence[Label], inverses: Inverses
) -> list[Label]:
    """A new label gets its inverses. An old one gets back those that it had, and no others."""
    old = {label[:3]: label for label in before}
    implied = []
    for label in drawn:
        for inverse in inverses.of(label):
            if label[:3] not in old:
                implied.append(inverse)
            elif inverse[:3] in old:
                implied.append(old[inverse[:3]] if label == old[label[:3]] else inverse)
    labels = {label[:3]: label for label in [*distinct(implied), *drawn]}
    return [labels.pop(triple) for triple in old if triple in labels] + list(labels.values())


def _count(
    before: Sequence[Label], after: Sequence[Label], inverses: Inverses, report: Revisions
) -> None:
    old, new = ({inverses.key(each): each for each in side} for side in (before, after))
    deleted, added = _by_pair(old.keys() - new.keys()), _by_pair(new.keys() - old.keys())
    report.proposals += len(old)
    report.substitutions += (deleted & added).total()
    report.deletions += (deleted - added).total()
    report.additions += (added - deleted).total()
    report.evidence_edits += sum(old[key].evidence != new[key].evidence for key in old.keys() & new)


def _by_pair(triples: set[Triple]) -> Counter[frozenset[int]]:
    return Counter(frozenset((subject, target)) for subject, _, target in triples)


def _place(mention: Mention) -> tuple[int, int, str]:
    return mention.start, mention.end, mention.type
