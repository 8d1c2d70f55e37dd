"""From documents of any length, with their mentions, to scored candidates."""

import dataclasses
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from factmill.schemas.documents import Candidate, Mention, Span
from factmill.schemas.grouping import in_groups
from factmill.schemas.passages import WordMention
from factmill.workers.fusion import fuse
from factmill.workers.mention_stage import PASSAGES_AT_ONCE
from factmill.workers.model import Model
from factmill.workers.passages import Excerpt, plan_passages
from factmill.workers.segmenter import Document
from factmill.workers.subject import Subject, find_subject


def score_documents(
    documents: Sequence[Document],
    mentions: Sequence[Sequence[Mention]],
    model: Model,
    *,
    fusion: bool = False,
) -> list[list[Candidate]]:
    """Each document's candidates. One that several passages give keeps its highest margin."""
    best: list[dict[tuple[int, str, int], Candidate]] = [{} for _ in documents]
    work = (
        (kept, scene)
        for kept, document, own in zip(best, documents, mentions, strict=True)
        for scene in scenes_of(document, own, model)
    )
    for group in in_groups(work, PASSAGES_AT_ONCE):
        passages = [scene.passage for _, scene in group]
        scored = model.scorer.score(passages)
        if fusion:
            scored = fuse(model.scorer, passages, scored)
        for (kept, scene), candidates in zip(group, scored, strict=True):
            for candidate in scene.in_document(candidates):
                triple = candidate[:3]
                if triple not in kept or candidate.margin > kept[triple].margin:
                    kept[triple] = candidate
    return [list(kept.values()) for kept in best]


def word_importance(
    document: Document, mentions: Sequence[Mention], model: Model, pair: tuple[int, int], near: int
) -> list[tuple[Span, float]]:
    """A pair's token importance by word, in the nearest passage that has both entities."""
    scenes = [each for each in scenes_of(document, mentions, model) if {*pair} <= {*each.entities}]
    if not scenes:
        return []
    scene = min(scenes, key=lambda each: each.distance(near))
    weights = model.scorer.word_importance(scene.passage, *map(scene.entities.index, pair))
    spans = (Span(*offsets) for offsets in scene.excerpt.offsets.tolist())
    return list(zip(spans, weights.tolist(), strict=True))


def scenes_of(document: Document, mentions: Sequence[Mention], model: Model) -> Iterator["Scene"]:
    sentences = document.segments.sentences()

    def within(first: int, last: int) -> Sequence[Mention]:
        start, end = sentences[first].start, sentences[last].end
        return mentions[bisect_left(mentions, (start,)) : bisect_left(mentions, (end,))]

    subject = None
    for own in plan_passages(document, model.pieces, overlap=True):
        if own.start == 0:
            present = within(0, own[-1])
            subject = find_subject(document, present)
            yield Scene(Excerpt(document, own), present, subject)
        elif subject:
            own = range(max(own.start, subject.sentence + 1), own.stop)
            present = [*within(subject.sentence, subject.sentence), *within(own[0], own[-1])]
            yield Scene(Excerpt(document, own, subject.sentence), present, subject)
        else:
            yield Scene(Excerpt(document, own), within(own[0], own[-1]), None)


class Scene:
    """A passage with the document's entities that occur in it."""

    def __init__(
        self, excerpt: Excerpt, mentions: Sequence[Mention], subject: Subject | None
    ) -> None:
        self.excerpt = excerpt
        self._subject = subject.mention.entity if subject else None
        starts, ends = self.excerpt.offsets.T.tolist()
        self._own_span = Span(starts[self.excerpt.first_own_word], ends[-1])
        by_entity: dict[int, list[WordMention]] = {}
        for mention in mentions:
            words = bisect_right(ends, mention.start), bisect_left(starts, mention.end)
            by_entity.setdefault(mention.entity, []).append(WordMention(*words, mention.type))
        self.entities = list(by_entity)
        self.passage = dataclasses.replace(self.excerpt.passage, entities=list(by_entity.values()))

    def distance(self, offset: int) -> int:
        return max(self._own_span.start - offset, offset - self._own_span.end, 0)

    def in_document(self, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
        """Complete the evidence, and number entities and sentences as the document does."""
        # The subject needs no naming: "She" is understood.
        first_own = int(self.excerpt.carried is not None)
        naming = {
            number: [each for each in self.passage.sentences_of(number) if each >= first_own]
            for number, entity in enumerate(self.entities)
            if entity != self._subject
        }
        for subject, relation, target, margin, evidence in candidates:
            needed = [naming[entity] for entity in (subject, target) if entity in naming]
            if all(needed):  # Else it is only in the carried sentence, which has been judged.
                sentences = [self.excerpt.sentences[each] for each in _naming(evidence, needed)]
                yield Candidate(
                    self.entities[subject], relation, self.entities[target], margin, sentences
                )


def _naming(evidence: Sequence[int], needed: Sequence[Sequence[int]]) -> list[int]:
    """For each entity that the evidence does not name, add the nearest earlier one that does."""
    completed = list(evidence)
    for sentences in needed:
        if not any(sentence in completed for sentence in sentences):
            completed.append(sentences[max(bisect_right(sentences, evidence[0]) - 1, 0)])
    return completed
