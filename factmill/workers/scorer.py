"""Scoring every pair of a passage's entities, and naming the evidence."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from factmill.schemas.documents import Candidate
from factmill.schemas.passages import Passage
from factmill.workers.batches import batch_tokens_for, run_in_batches
from factmill.workers.dreeam import Dreeam, PairOutputs, token_importance
from factmill.workers.marking import MarkedPassage, mark
from factmill.workers.pieces import WordPieces

_PAIRS_AT_ONCE = {"cpu": 4_096, "cuda": 131_072}


class Scorer:
    def __init__(self, network: Dreeam, pieces: WordPieces) -> None:
        self.network = network
        self.pieces = pieces
        self.batch_tokens = batch_tokens_for(network.encoder.device)

    def mark(self, passage: Passage) -> MarkedPassage:
        return mark(passage, self.pieces, self.network.architecture)

    def score(self, passages: Sequence[Passage]) -> list[list[Candidate]]:
        """Each passage's candidates, down to the model's margin floor."""
        marked = [self.mark(passage) for passage in passages if len(passage.entities) > 1]
        lengths = [len(passage.tokens) for passage in marked]
        scored = iter(run_in_batches(self._score_batch, marked, lengths, self.batch_tokens))
        return [next(scored) if len(passage.entities) > 1 else [] for passage in passages]

    @torch.inference_mode()
    def word_importance(self, passage: Passage, subject: int, target: int) -> NDArray[np.float32]:
        """The share of a pair's token importance that falls on each word."""
        marked = self.mark(passage)
        attention = self.network.encode([marked]).attention
        by_token = token_importance(attention[:, :, [subject]], attention[:, :, [target]])
        running_total = np.r_[np.float32(0), by_token.flatten().cumsum(0).cpu().numpy()]
        return np.asarray(np.diff(running_total[marked.word_starts]))

    @torch.inference_mode()
    def _score_batch(self, passages: Sequence[MarkedPassage]) -> list[list[Candidate]]:
        candidates: list[list[Candidate]] = [[] for _ in passages]
        encoded = self.network.encode(passages)
        max_pairs = _PAIRS_AT_ONCE[self.network.encoder.device.type]
        for outputs in self.network.pair_chunks(encoded, max_pairs):
            for doc, candidate in self._decode(outputs):
                candidates[doc].append(candidate)
        return candidates

    def _decode(self, outputs: PairOutputs) -> Iterator[tuple[int, Candidate]]:
        """Only what lies above the floor leaves the device."""
        architecture = self.network.architecture
        logits = self.network.head(outputs.subjects, outputs.objects)
        margins = logits[:, 1:] - logits[:, :1]
        is_kept = margins >= architecture.margin_floor
        if (most := architecture.max_relations_per_pair) is not None:
            is_kept &= margins >= margins.topk(min(most, margins.shape[1])).values[:, -1:]
        pair, relation = is_kept.nonzero().unbind(1)

        importance, ranked = outputs.sentence_importance[pair].sort(descending=True, stable=True)
        evidence_counts = (importance > architecture.evidence_threshold).sum(1).clamp_min(1)
        ranked = ranked[:, : math.ceil(1 / architecture.evidence_threshold)]
        columns = outputs.pairs[pair], relation, margins[pair, relation], ranked, evidence_counts
        for (doc, subject, target), number, margin, sentences, count in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            relation_id = architecture.relations[number]
            yield doc, Candidate(subject, relation_id, target, margin, sentences[:count])
