"""DREEAM's network: logits and token importance for entity pairs. Equations are Ma's (2024)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from factmill.schemas.model import Architecture
from factmill.workers.batches import stack_padded
from factmill.workers.encoder import Encoder, Encoding
from factmill.workers.marking import MarkedPassage
from factmill.workers.windows import encode_in_windows

EPSILON = 1e-30
# Pairs at a time: on a CPU their outer products then stay in its cache.
_OUTER_PRODUCT_PAIRS = {"cpu": 128, "cuda": 16_384}


@dataclass(frozen=True, kw_only=True)
class EncodedEntities:
    """All that the pair head needs. Dimensions are padded to the batch's largest."""

    attention: Tensor  # [docs, heads, entities, tokens]
    entity_terms: Tensor  # [docs, entities, 2 · head width]: as subject, then as object
    context_terms: Tensor  # [docs, tokens, 2 · head width]
    sentence_tokens: Tensor  # [docs, tokens, sentences]
    is_pair: Tensor  # [docs, entities, entities]


@dataclass(frozen=True, kw_only=True)
class PairOutputs:
    """Ordered pairs of different entities, by document, then subject, then object."""

    pairs: Tensor  # [pairs, 3]: document, subject, object
    subjects: Tensor  # [pairs, head width]
    objects: Tensor  # [pairs, head width]
    token_importance: Tensor  # [pairs, tokens]
    sentence_importance: Tensor  # [pairs, sentences]


def token_importance(subject_attention: Tensor, object_attention: Tensor) -> Tensor:
    """Weigh each token by how much both entities of a pair attend to it (eq. 3.3).

    [docs, heads, entities, tokens] twice -> [docs, subjects, objects, tokens]
    """
    shared = torch.einsum("dhst,dhot->dsot", subject_attention, object_attention).float()
    return shared / shared.sum(-1, keepdim=True).clamp_min(EPSILON)


def outer_products(subjects: Tensor, objects: Tensor, group_size: int) -> Tensor:
    """[pairs, head width] twice -> [pairs, head width · group size] (eq. 3.7)"""
    subject_groups: Tensor = subjects.unflatten(1, (-1, group_size, 1))
    object_groups: Tensor = objects.unflatten(1, (-1, 1, group_size))
    return (subject_groups * object_groups).flatten(1)


class PairHead(nn.Module):
    def __init__(self, *, encoder_width: int, width: int, group_size: int, relations: int) -> None:
        super().__init__()
        self.group_size = group_size
        self.head_extractor = nn.Linear(2 * encoder_width, width)
        self.tail_extractor = nn.Linear(2 * encoder_width, width)
        self.bilinear = nn.Linear(width * group_size, 1 + relations)

    def project(self, entities: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """Split `W [h; c]` (eqs. 3.5, 3.6) into a term for each entity and one for each token."""
        extractors = self.head_extractor, self.tail_extractor
        weight = torch.cat([extractor.weight for extractor in extractors])
        bias = torch.cat([extractor.bias for extractor in extractors])
        entity_weight, context_weight = weight.chunk(2, dim=1)
        return (
            functional.linear(entities.to(weight.dtype), entity_weight, bias),
            functional.linear(hidden.to(weight.dtype), context_weight),
        )

    def forward(self, subjects: Tensor, objects: Tensor) -> Tensor:
        """Logits [pairs, 1 + relations]. The first is the threshold's."""
        size = _OUTER_PRODUCT_PAIRS[subjects.device.type]
        chunks = zip(subjects.split(size), objects.split(size), strict=True)
        logits = [self.bilinear(outer_products(*chunk, self.group_size)) for chunk in chunks]
        return torch.cat(logits).float()


class Dreeam(nn.Module):
    def __init__(self, encoder: Encoder, head: PairHead, architecture: Architecture) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head
        self.architecture = architecture

    def forward(self, passages: Sequence[MarkedPassage]) -> tuple[PairOutputs, Tensor]:
        """Every pair at once, with its logits. Each passage needs an entity."""
        outputs = self.pair_outputs(self.encode(passages))
        return outputs, self.head(outputs.subjects, outputs.objects)

    def encode(self, passages: Sequence[MarkedPassage]) -> EncodedEntities:
        device = self.encoder.device
        markers = stack_padded([passage.markers for passage in passages], device)
        membership = stack_padded([passage.membership for passage in passages], device)
        hidden, marker_attention = self._run_encoder(passages, markers)
        assert marker_attention is not None

        mention_counts = membership.sum(-1, keepdim=True)
        mentions = hidden.take_along_dim(markers[..., None], dim=1)
        with torch.autocast(device.type, enabled=False):
            peak = mentions.detach().amax(1, keepdim=True)  # Log-sum-exp (eq. 3.2), as a product.
            entities = (membership @ (mentions - peak).exp()).clamp_min(EPSILON).log() + peak
            attention = (membership / mention_counts.clamp_min(1))[:, None] @ marker_attention
        entity_terms, context_terms = self.head.project(entities, hidden)

        is_entity = mention_counts > 0
        is_self = torch.eye(is_entity.shape[1], dtype=torch.bool, device=device)
        return EncodedEntities(
            attention=attention,
            entity_terms=entity_terms,
            context_terms=context_terms,
            sentence_tokens=stack_padded([each.sentence_tokens for each in passages], device),
            is_pair=is_entity & is_entity.mT & ~is_self,
        )

    def pair_outputs(
        self, encoded: EncodedEntities, subjects: slice = slice(0, None)
    ) -> PairOutputs:
        """The pairs whose subject lies in `subjects`."""
        importance = token_importance(encoded.attention[:, :, subjects], encoded.attention)
        grid = importance.shape[1:3]
        flat_importance = importance.flatten(1, 2)
        contexts = flat_importance.to(encoded.context_terms.dtype) @ encoded.context_terms  # 3.4
        with torch.autocast(importance.device.type, enabled=False):
            by_sentence = flat_importance @ encoded.sentence_tokens  # 4.1

        doc, row, target = encoded.is_pair[:, subjects].nonzero().unbind(1)
        subject = row + subjects.start
        subject_context, object_context = contexts.unflatten(1, grid)[doc, row, target].chunk(2, 1)
        as_subject, as_object = encoded.entity_terms.chunk(2, dim=2)
        return PairOutputs(
            pairs=torch.stack([doc, subject, target], dim=1),
            subjects=torch.tanh(as_subject[doc, subject] + subject_context),
            objects=torch.tanh(as_object[doc, target] + object_context),
            token_importance=importance[doc, row, target],
            sentence_importance=by_sentence.unflatten(1, grid)[doc, row, target],
        )

    def pair_chunks(self, encoded: EncodedEntities, max_pairs: int) -> Iterator[PairOutputs]:
        """All pairs, a few subjects at a time, so that memory does not grow with their number."""
        docs, entities, _ = encoded.is_pair.shape
        step = max(1, max_pairs // (docs * entities))
        for first in range(0, entities, step):
            yield self.pair_outputs(encoded, slice(first, first + step))

    def _run_encoder(self, passages: Sequence[MarkedPassage], markers: Tensor) -> Encoding:
        sequences = [passage.tokens for passage in passages]
        layers, longest = self.architecture.pooled_layers, max(map(len, sequences))
        limit = self.encoder.config.max_positions
        if longest <= limit or self.architecture.long_input == "squeeze":
            encoding: Encoding = self.encoder(sequences, layers, markers)
            return encoding
        hidden, attention = [], []
        for tokens, rows in zip(sequences, markers.split(1), strict=True):
            if len(tokens) <= limit:
                own_hidden, own_attention = self.encoder([tokens], layers, rows)
            else:
                own_hidden, own_attention = encode_in_windows(self.encoder, tokens, layers, rows)
            hidden.append(functional.pad(own_hidden, (0, 0, 0, longest - len(tokens))))
            attention.append(functional.pad(own_attention, (0, longest - len(tokens))))
        return Encoding(torch.cat(hidden), torch.cat(attention))
