"""What the relation model learns from a document."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from factmill.schemas.model import Architecture
from factmill.training import losses
from factmill.training.datasets import Sample
from factmill.training.recipe import Stage
from factmill.workers.batches import Integers, stack_padded, to_device
from factmill.workers.dreeam import Dreeam, PairOutputs
from factmill.workers.marking import MarkedPassage, mark
from factmill.workers.pieces import WordPieces
from factmill.workers.silver import SilverEvidence

Floats = NDArray[np.float32]


@dataclass(frozen=True, kw_only=True)
class RelationExample:
    """Pairs are in the network's order: by subject, then by object."""

    marked: MarkedPassage
    masked_ids: Integers  # [tokens]: as if every piece of text were masked
    incomplete: bool
    targets: Floats  # [pairs, relations]
    evidence: Floats  # [pairs, sentences]: sums to 1, or to 0 where there is none
    teacher_logits: Floats | None  # [pairs, 1 + relations]
    silver_evidence: SilverEvidence | None

    @classmethod
    def of(
        cls, sample: Sample, pieces: WordPieces, architecture: Architecture, stage: Stage
    ) -> Self:
        document, silver = sample.document, sample.silver
        marked = mark(document.passage, pieces, architecture)
        entities = len(document.passage.entities)
        targets = np.zeros((entities, entities, len(architecture.relations)), np.float32)
        evidence = np.zeros((entities, entities, len(document.passage.sentence_starts)), np.float32)
        for subject, relation, object_, sentences in document.labels or ():
            if relation in architecture.relations:  # Distant labels may come from a wider set.
                targets[subject, object_, architecture.relations.index(relation)] = 1
                evidence[subject, object_, list(sentences)] += 1
        is_pair = ~np.eye(entities, dtype=bool)
        targets, evidence = targets[is_pair], evidence[is_pair]
        logits = silver.logits_of(architecture.relations) if silver else None
        if logits is not None and (document.labels is None or stage.soft_labels):
            targets = np.maximum(targets, (1 + np.tanh((logits[:, 1:] - logits[:, :1]) / 2)) / 2)
        ids = marked.tokens.ids
        is_text = ~np.isin(ids, [pieces.start, pieces.end, pieces.marker])
        return cls(
            marked=marked,
            masked_ids=np.where(is_text, pieces.mask, ids) if stage.masking else ids,
            incomplete=sample.incomplete,
            targets=targets,
            evidence=evidence / evidence.sum(1, keepdims=True).clip(1),
            teacher_logits=logits,
            silver_evidence=silver.evidence_for(document.passage, marked) if silver else None,
        )

    def masked(self, share: float) -> MarkedPassage:
        tokens = self.marked.tokens
        ids = np.where(torch.rand(len(tokens)).numpy() < share, self.masked_ids, tokens.ids)
        return replace(self.marked, tokens=replace(tokens, ids=ids))


class RelationObjective(nn.Module):
    def __init__(self, network: Dreeam, stage: Stage) -> None:
        super().__init__()
        self.network = network
        self.stage = stage
        # A second classifier, added for incomplete data alone, takes up what its labels miss.
        classifier = network.head.bilinear.named_parameters()
        self.omissions = nn.ParameterDict(
            {name: torch.zeros_like(weight) for name, weight in classifier if stage.incomplete}
        )

    def forward(self, batch: Sequence[RelationExample]) -> dict[str, Tensor]:
        stage = self.stage
        batch = sorted(batch, key=lambda example: example.incomplete)
        passages = [example.masked(stage.masking) for example in batch]
        outputs = self.network.pair_outputs(self.network.encode(passages))
        logits = self._logits(
            outputs, sum(len(each.targets) for each in batch if not each.incomplete)
        )
        targets = to_device(np.concatenate([example.targets for example in batch]), logits.device)
        terms = {"relation": losses.RELATION_LOSSES[stage.loss](logits, targets).mean()}

        if stage.evidence_weight:
            terms["evidence"] = stage.evidence_weight * _mean_loss(
                losses.evidence_loss, outputs.sentence_importance, batch, lambda each: each.evidence
            )
        if stage.silver_evidence_weight:
            terms["silver_evidence"] = stage.silver_evidence_weight * _mean_loss(
                losses.evidence_loss,
                _importance_by_unit(outputs, batch),
                batch,
                lambda each: each.silver_evidence.importance if each.silver_evidence else None,
            )
        if stage.distillation_weight:
            loss = partial(losses.distillation_loss, temperature=stage.temperature)
            terms["distillation"] = stage.distillation_weight * _mean_loss(
                loss, logits, batch, lambda each: each.teacher_logits
            )
        return terms

    def _logits(self, outputs: PairOutputs, complete_pairs: int) -> Tensor:
        weights = dict(self.network.head.bilinear.named_parameters())
        parts = [self._classify(outputs, slice(complete_pairs), weights)]
        if complete_pairs < len(outputs.pairs):
            summed = {name: weights[name] + self.omissions[name] for name in weights}
            parts.append(self._classify(outputs, slice(complete_pairs, None), summed))
        return torch.cat(parts)

    def _classify(
        self, outputs: PairOutputs, pairs: slice, weights: Mapping[str, Tensor]
    ) -> Tensor:
        # Autocast would convert the weights anew for each chunk of pairs.
        cast = {f"bilinear.{name}": weights[name].to(outputs.subjects) for name in weights}
        inputs = outputs.subjects[pairs], outputs.objects[pairs]
        logits: Tensor = torch.func.functional_call(self.network.head, cast, inputs)
        return logits


def _mean_loss(
    loss: Callable[[Tensor, Tensor], Tensor],
    outputs: Tensor,
    batch: Sequence[RelationExample],
    target_of: Callable[[RelationExample], Floats | None],
) -> Tensor:
    """The mean over the pairs that have a target."""
    targets = np.zeros(outputs.shape, np.float32)
    ends = np.cumsum([len(example.targets) for example in batch])
    for example, rows in zip(batch, np.split(targets, ends[:-1]), strict=True):
        if (target := target_of(example)) is not None:
            rows[:, : target.shape[1]] = target
    chosen = np.flatnonzero(targets.any(1))
    outputs = outputs[to_device(chosen, outputs.device)]
    return loss(outputs, to_device(targets[chosen], outputs.device)).sum() / max(len(chosen), 1)


def _importance_by_unit(outputs: PairOutputs, batch: Sequence[RelationExample]) -> Tensor:
    """Add up the student's token importance in the units that it shares with its teacher."""
    importance = outputs.token_importance
    evidences = [example.silver_evidence for example in batch]
    units = [
        evidence.units if evidence else np.arange(len(example.marked.tokens))
        for example, evidence in zip(batch, evidences, strict=True)
    ]
    width = max([importance.shape[1], *(each.importance.shape[1] for each in evidences if each)])
    index = stack_padded(units, importance.device)[outputs.pairs[:, 0]]
    return importance.new_zeros(len(importance), width).scatter_add(1, index, importance)
