"""What the tagger learns from a document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from factmill.schemas.model import Architecture
from factmill.schemas.passages import WordMention
from factmill.training.datasets import Sample
from factmill.training.recipe import Stage
from factmill.workers.batches import Integers, stack_padded
from factmill.workers.marking import type_number
from factmill.workers.pieces import WordPieces
from factmill.workers.tagger_network import ShapedWords, TaggerNetwork, shape_words


@dataclass(frozen=True, kw_only=True)
class TaggerExample:
    words: Sequence[str]
    shaped: ShapedWords
    tags: Integers  # [words]
    mentions: Sequence[WordMention]
    owners: Integers  # [mentions]: the entity's number

    @classmethod
    def of(cls, sample: Sample, pieces: WordPieces, architecture: Architecture) -> Self:
        passage = sample.document.passage
        owners = {each: number for number, entity in enumerate(passage.entities) for each in entity}
        tags = np.zeros(len(passage.words), np.int64)
        # Tags cannot overlap, so the longer of two mentions has them.
        for start, end, entity_type in sorted(owners, key=lambda each: each.start - each.end):
            if not tags[start:end].any():
                tags[start:end] = 2 + 2 * type_number(entity_type, architecture.entity_types)
                tags[start] -= 1
        mentions = sorted(owners)
        return cls(
            words=passage.words,
            shaped=shape_words(passage.words, pieces),
            tags=tags,
            mentions=mentions,
            owners=np.array([owners[mention] for mention in mentions], np.int64),
        )


class TaggerObjective(nn.Module):
    def __init__(self, network: TaggerNetwork, stage: Stage) -> None:
        super().__init__()
        self.network = network
        self.stage = stage

    def forward(self, batch: Sequence[TaggerExample]) -> dict[str, Tensor]:
        vectors, tag_logits = self.network([example.shaped for example in batch])
        tags = stack_padded([example.tags + 1 for example in batch], vectors.device) - 1
        tag_loss = functional.cross_entropy(
            tag_logits.flatten(0, 1), tags.flatten(), ignore_index=-1
        )

        mentions = [example.mentions for example in batch]
        logits = self.network.coreference_logits(vectors, [each.words for each in batch], mentions)
        owners = stack_padded([example.owners + 1 for example in batch], vectors.device)
        is_pair = torch.tril((owners[:, :, None] > 0) & (owners[:, None] > 0), diagonal=-1)
        pair_loss = functional.binary_cross_entropy_with_logits(
            logits,
            (owners[:, :, None] == owners[:, None]).float(),
            is_pair.float(),
            reduction="sum",
        )
        per_mention = pair_loss / max(sum(map(len, mentions)), 1)
        return {"tag": tag_loss, "coreference": self.stage.coreference_weight * per_mention}
