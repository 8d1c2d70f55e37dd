"""Inference-stage fusion (Ma 2024, eq. 3.14): scoring a triple again, on its evidence alone."""

from collections.abc import Sequence

from factmill.schemas.documents import Candidate
from factmill.schemas.passages import Passage, WordMention
from factmill.workers.scorer import Scorer

_Sentences = tuple[int, ...]


def fuse(
    scorer: Scorer, passages: Sequence[Passage], candidates: Sequence[Sequence[Candidate]]
) -> list[list[Candidate]]:
    """Give each candidate the mean of its margins in the passage and in its evidence.

    The mean ranks as the published sum does, and stays on the scale of the model's threshold.
    """
    keys = [
        [(number, _sentences(passage, candidate)) for candidate in own]
        for number, (passage, own) in enumerate(zip(passages, candidates, strict=True))
    ]
    extracts = {key: _extract(passages[key[0]], key[1]) for key in sorted(set().union(*keys))}
    scored = scorer.score([passage for passage, _ in extracts.values()])
    margins = {
        (key, (entities[subject], relation, entities[target])): margin
        for (key, (_, entities)), found in zip(extracts.items(), scored, strict=True)
        for subject, relation, target, margin, _ in found
    }
    floor = scorer.network.architecture.margin_floor
    return [
        [
            each._replace(margin=(each.margin + margins.get((key, each[:3]), floor)) / 2)
            for key, each in zip(own_keys, own, strict=True)
        ]
        for own_keys, own in zip(keys, candidates, strict=True)
    ]


def _sentences(passage: Passage, candidate: Candidate) -> _Sentences:
    """The evidence, and the first sentence of an entity that the evidence lacks."""
    chosen = set(candidate.evidence)
    for entity in (candidate.subject, candidate.object):
        mentioning = passage.sentences_of(entity)
        if set(mentioning).isdisjoint(candidate.evidence):
            chosen.add(mentioning[0])
    return tuple(sorted(chosen))


def _extract(passage: Passage, sentences: _Sentences) -> tuple[Passage, list[int]]:
    """Those sentences as a passage, and the number that each of its entities had before."""
    bounds = [*passage.sentence_starts, len(passage.words)]
    words: list[str] = []
    shifts = {}
    for sentence in sentences:
        shifts[sentence] = len(words) - bounds[sentence]
        words += passage.words[bounds[sentence] : bounds[sentence + 1]]
    entities: dict[int, list[WordMention]] = {}
    for number, entity in enumerate(passage.entities):
        for mention in entity:
            if (shift := shifts.get(passage.sentence_of(mention))) is not None:
                moved = WordMention(mention.start + shift, mention.end + shift, mention.type)
                entities.setdefault(number, []).append(moved)
    starts = [bounds[sentence] + shift for sentence, shift in shifts.items()]
    return Passage(words=words, sentence_starts=starts, entities=[*entities.values()]), [*entities]
