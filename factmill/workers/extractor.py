"""Facts from one text, with no Ray and no KB."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from factmill.schemas.documents import Content, Mention, Span
from factmill.schemas.model import DEFAULT_MODEL, check_confidence
from factmill.schemas.relations import RelationSet
from factmill.workers.mention_stage import find_mentions
from factmill.workers.model import Model
from factmill.workers.plain_text import content_from_text
from factmill.workers.precision import Precision
from factmill.workers.score_stage import score_documents, word_importance
from factmill.workers.segmenter import Document, Segmenter


@dataclass(frozen=True, kw_only=True)
class Evidence:
    start_char: int
    end_char: int
    sentence: str


@dataclass(frozen=True, kw_only=True)
class Fact:
    subject: str
    relation_id: str
    relation: str
    object: str
    confidence: float
    evidence: Sequence[Evidence]


@dataclass(frozen=True, kw_only=True)
class Extraction:
    text: str
    """The text as it was read, which all offsets refer to."""
    mentions: Sequence[Mention]
    facts: Sequence[Fact]
    """The most confident first."""


class Extractor:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._segment = Segmenter(model.config.language)
        self._labels = RelationSet.load(model.config.relation_set, model.folder.path).labels

    @classmethod
    def load(
        cls,
        model: str | Path = DEFAULT_MODEL,
        *,
        device: str = "auto",
        precision: Precision = "auto",
    ) -> Self:
        return cls(Model.load(model, device=device, precision=precision))

    def __call__(self, text: str | Content, *, min_confidence: float | None = None) -> Extraction:
        """`min_confidence` replaces the model's own threshold."""
        check_confidence(min_confidence)
        content = content_from_text(text) if isinstance(text, str) else text
        document = Document(content, self._segment(content))
        [mentions] = find_mentions([document], self.model)
        [candidates] = score_documents([document], [mentions], self.model)

        calibration = self.model.config.calibration(has_annotation=content.annotation is not None)
        if min_confidence is None:
            min_confidence = calibration.probability(calibration.threshold)
        shortest_first = sorted(mentions, key=lambda mention: (len(mention.text), -mention.start))
        names = {mention.entity: mention.text for mention in shortest_first}
        sentences = [
            Evidence(start_char=start, end_char=end, sentence=content.text[start:end])
            for start, end in document.segments.sentences()
        ]
        facts = [
            Fact(
                subject=names[subject],
                relation_id=relation,
                relation=self._labels[relation],
                object=names[target],
                confidence=confidence,
                evidence=[sentences[number] for number in sorted(evidence)],
            )
            for subject, relation, target, margin, evidence in candidates
            if (confidence := calibration.probability(margin)) >= min_confidence
        ]
        facts.sort(key=lambda fact: -fact.confidence)
        return Extraction(text=content.text, mentions=mentions, facts=facts)

    def word_importance(
        self,
        content: Content,
        mentions: Sequence[Mention],
        subject: int,
        target: int,
        *,
        near: int = 0,
    ) -> list[tuple[Span, float]]:
        """How much each word counts for a pair of entities, in the passage nearest to `near`."""
        document = Document(content, self._segment(content))
        return word_importance(document, sorted(mentions), self.model, (subject, target), near)
