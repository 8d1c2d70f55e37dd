"""What a teacher says about every pair of a passage's entities, for a student to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from factmill.schemas.errors import FactmillError
from factmill.schemas.passages import Passage
from factmill.workers.batches import Integers, run_in_batches
from factmill.workers.marking import MarkedPassage
from factmill.workers.scorer import Scorer

Floats = NDArray[np.float32]

_PAIRS_AT_ONCE = {"cpu": 4_096, "cuda": 65_536}


class SilverEvidence(NamedTuple):
    importance: Floats  # [pairs, units]
    units: Integers  # [student's tokens]: the unit that each lies in


@dataclass(frozen=True, kw_only=True)
class Silver:
    relations: Sequence[str]
    logits: Floats  # [ordered pairs, 1 + relations], by subject, then by object
    importance: Floats  # [pairs whose subject comes before their object, teacher's tokens]
    unit_sizes: Integers
    """How many of the teacher's tokens each unit has."""

    def logits_of(self, relations: Sequence[str]) -> Floats:
        columns = {relation: number for number, relation in enumerate(self.relations, start=1)}
        if strays := set(relations) - columns.keys():
            raise FactmillError(f"the teacher does not know the relation {min(strays)}")
        return self.logits[:, [0, *(columns[relation] for relation in relations)]]

    def evidence_for(self, passage: Passage, marked: MarkedPassage) -> SilverEvidence:
        """Token importance for each ordered pair: by token if the student cuts words as its teacher
        does, and else by unit."""
        importance, units = self.importance, np.arange(len(marked.tokens))
        sizes = unit_sizes(passage, marked)
        if not np.array_equal(sizes, self.unit_sizes):
            totals = np.pad(importance.cumsum(1, np.float64), ((0, 0), (1, 0)))
            importance = np.diff(totals[:, np.r_[0, self.unit_sizes.cumsum()]]).astype(np.float32)
            units = np.repeat(np.arange(len(sizes)), sizes)
        is_pair = ~np.eye(len(passage.entities), dtype=bool)
        rows = np.zeros(is_pair.shape, np.int64)
        rows[np.triu(is_pair)] = np.arange(len(importance))
        return SilverEvidence(importance[(rows + rows.T)[is_pair]], units)


def unit_sizes(passage: Passage, marked: MarkedPassage) -> Integers:
    """Units are what all tokenisers agree on: the words, the markers, and the start and end."""
    mentions = [mention for entity in passage.entities for mention in entity]
    after_opening = marked.word_starts[list({mention.start for mention in mentions})] + 1
    closing = marked.word_starts[list({mention.end for mention in mentions})] - 1
    bounds = np.concatenate([[0, len(marked.tokens)], marked.word_starts, after_opening, closing])
    return np.diff(np.sort(bounds))


def teach(scorer: Scorer, passages: Sequence[Passage]) -> list[Silver]:
    marked = [(each, scorer.mark(each)) for each in passages if len(each.entities) > 1]
    lengths = [len(each.tokens) for _, each in marked]
    taught = iter(run_in_batches(partial(_teach, scorer), marked, lengths, scorer.batch_tokens))
    relations = scorer.network.architecture.relations
    no_pairs = Silver(
        relations=relations,
        logits=np.zeros((0, 1 + len(relations)), np.float32),
        importance=np.zeros((0, 1), np.float32),
        unit_sizes=np.ones(1, np.int64),
    )
    return [next(taught) if len(passage.entities) > 1 else no_pairs for passage in passages]


@torch.inference_mode()
def _teach(scorer: Scorer, batch: Sequence[tuple[Passage, MarkedPassage]]) -> list[Silver]:
    network = scorer.network
    encoded = network.encode([marked for _, marked in batch])
    chunks = []
    for outputs in network.pair_chunks(encoded, _PAIRS_AT_ONCE[network.encoder.device.type]):
        doc, subject, target = outputs.pairs.unbind(1)
        is_first = subject < target  # Importance is the same both ways.
        logits = network.head(outputs.subjects, outputs.objects)
        chunks.append((doc, logits, doc[is_first], outputs.token_importance[is_first]))
    logit_docs, all_logits, importance_docs, importance = (
        torch.cat(parts).cpu().numpy() for parts in zip(*chunks, strict=True)
    )
    return [
        Silver(
            relations=network.architecture.relations,
            logits=all_logits[logit_docs == number],
            importance=importance[importance_docs == number, : len(marked.tokens)],
            unit_sizes=unit_sizes(passage, marked),
        )
        for number, (passage, marked) in enumerate(batch)
    ]
