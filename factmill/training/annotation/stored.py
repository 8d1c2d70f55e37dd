"""What the model proposed for a KB's documents, from the stored layers. No model runs."""

import dataclasses
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from factmill.kb import engine, knowledge_base
from factmill.kb.knowledge_base import KnowledgeBase
from factmill.kb.layers import Workspace
from factmill.kb.settings import Settings
from factmill.schemas.docred import Label
from factmill.schemas.documents import Candidate, Mention
from factmill.schemas.files import FilePath
from factmill.schemas.layers import content_from_row, mentions_from_rows
from factmill.training.annotation.inverses import Inverses, Triple, distinct
from factmill.training.annotation.proposals import (
    Choice,
    Proposals,
    confident,
    count_cross_sentence,
    covering,
)
from factmill.training.annotation.text import Text, Word, assemble
from factmill.workers.segmenter import Segmenter

Verdicts = Sequence[tuple[int, str, int, str]]
"""Where a mention of the subject starts, the relation, where one of the object does, a verdict."""

_ROWS_AT_ONCE = 256
# By a hash, so that the first documents are a random sample, and the same one each time.
_DOCUMENTS = """
    with chosen as (
        select doc_id, title, text_key, input_key from catalog_layer
        semi join (
            from mentions_layer semi join scores_layer using (mentions_key)
            where len(sentences) > 0
        ) using (input_key)
        order by md5(doc_id) limit ?
    )
    select coalesce(nullif(title, ''), doc_id) as title, doc_id, text, bold, headings, annotation,
        sentences, mentions, candidates
    from chosen join text_layer using (text_key) join mentions_layer using (input_key)
    join scores_layer using (mentions_key)
    order by md5(doc_id)
"""
_TYPES = "select distinct unnest([each.type for each in mentions]) from mentions_layer"
_VERDICTS = """
    select distinct evidence.doc_id, heads.start_char, relation_id, tails.start_char, review
    from (from facts union all by name from conflicts) join evidence using (fact_id)
    join mentions as heads on heads.doc_id = evidence.doc_id and heads.entity_id = subject_id
    join mentions as tails on tails.doc_id = evidence.doc_id and tails.entity_id = object_id
    where review is not null
"""


@dataclass(frozen=True)
class _Stored:
    row: dict[str, Any]
    mentions: list[Mention]
    labels: list[Label]

    @property
    def sentence_starts(self) -> list[int]:
        return [sentence["start"] for sentence in self.row["sentences"]]

    def richness(self, inverses: Inverses) -> int:
        starts, sentences = self.sentence_starts, defaultdict(list)
        for mention in self.mentions:
            sentences[mention.entity].append(bisect_right(starts, mention.start))
        return count_cross_sentence(self.labels, sentences.__getitem__, inverses)

    def text(self, segment: Segmenter) -> Text:
        content = content_from_row(self.row)
        spans = segment(content).words.tolist()
        words = [Word(start, end, content.text[start:end]) for start, end in spans]
        starts = dict(enumerate(self.sentence_starts))
        return assemble(self.row["title"], words, starts, self.mentions, self.labels)


@contextmanager
def stored_proposals(
    location: FilePath, choice: Choice, min_confidence: float | None
) -> Iterator[Proposals]:
    with knowledge_base.open(location) as kb, _layers(kb) as layers:
        settings = Settings.from_dict(kb.generation.settings)
        if min_confidence is not None:
            settings = dataclasses.replace(settings, min_confidence=min_confidence)
        config, verdicts = settings.model_config, defaultdict(list)
        types = [name for (name,) in layers.connection.execute(_TYPES).fetchall()]
        scheme = covering(settings.relation_set, config.architecture.relations, types)
        for doc_id, *verdict in kb.sql(_VERDICTS).fetchall():
            verdicts[doc_id].append(tuple(verdict))
        rows = layers.connection.sql(_DOCUMENTS, params=[choice.needed])
        batches = rows.to_arrow_reader(_ROWS_AT_ONCE)
        stored = (
            _read(row, settings, verdicts.get(row["doc_id"], ()), scheme.inverses)
            for batch in batches
            for row in batch.to_pylist()
        )
        chosen = choice.take(stored, lambda each: each.richness(scheme.inverses))
        segment = Segmenter(config.language)
        yield scheme, (each.text(segment) for each in chosen)


@contextmanager
def _layers(kb: KnowledgeBase) -> Iterator[Workspace]:
    """With its scratch space outside the KB, which may be read-only or being updated."""
    with (
        TemporaryDirectory(prefix="factmill-") as scratch,
        closing(engine.connect(Path(scratch))) as connection,
    ):
        workspace = Workspace(kb.storage, connection, Path(scratch))
        workspace.open_layers(kb.generation.layers)
        yield workspace


def _read(
    row: dict[str, Any], settings: Settings, verdicts: Verdicts, inverses: Inverses
) -> _Stored:
    """Reviewers overrule the model: nobody should have to reject a fact twice."""
    mentions = mentions_from_rows(row["mentions"])
    candidates = [Candidate(**fields) for fields in row["candidates"]]
    calibration = settings.model_config.calibration(has_annotation=row["annotation"] is not None)
    accepted, rejected = (_judged(verdicts, each, mentions) for each in ("accepted", "rejected"))
    labels = confident(candidates, calibration, settings.min_confidence)
    labels += confident((each for each in candidates if each[:3] in accepted), calibration, 0)
    labels = [
        label
        for label in distinct(labels)
        if rejected.isdisjoint(each[:3] for each in [label, *inverses.of(label)])
    ]
    return _Stored(row, mentions, inverses.completed(labels))


def _judged(verdicts: Verdicts, wanted: str, mentions: Iterable[Mention]) -> set[Triple]:
    entities = {mention.start: mention.entity for mention in mentions}
    return {
        (entities[subject], relation, entities[target])
        for subject, relation, target, verdict in verdicts
        if verdict == wanted and subject in entities and target in entities
    }
