"""The tensors that a stage starts from: fresh heads, or another model's, refitted to our classes.

They are named as in a model folder's safetensors files.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from factmill.schemas.model import Architecture
from factmill.workers.dreeam import PairHead
from factmill.workers.pretrained import PretrainedEncoder
from factmill.workers.tagger_network import TaggerHead

Weights = dict[str, Tensor]

TOKEN_TYPES = "encoder.token_type_embeddings"
_WORD_SHAPES = 5
# Nearly every pair lacks nearly every relation, so training starts from saying that.
_FIRST_MARGIN = -6.0


def fresh_relation_weights(pretrained: PretrainedEncoder, head_width: int) -> Weights:
    architecture = pretrained.architecture
    head = PairHead(
        encoder_width=pretrained.config().width,
        width=head_width,
        group_size=architecture.group_size,
        relations=len(architecture.relations),
    )
    head.bilinear.bias.data[0] = -_FIRST_MARGIN
    return _fresh(pretrained, head, token_types=1 + len(architecture.entity_types))


def fresh_tagger_weights(pretrained: PretrainedEncoder) -> Weights:
    head = TaggerHead(
        encoder_width=pretrained.config().width,
        entity_types=len(pretrained.architecture.entity_types),
    )
    return _fresh(pretrained, head, token_types=_WORD_SHAPES)


def refit_relation_weights(weights: Weights, old: Architecture, new: Architecture) -> Weights:
    """Known relations and entity types keep their rows. A new relation starts as unlikely."""
    matrix, bias = weights["head.bilinear.weight"], weights["head.bilinear.bias"]
    types = weights[TOKEN_TYPES]
    if old.typed_mentions:
        types = _refit(types, old.entity_types, new.entity_types, types[1:].mean(0))
    return weights | {
        "head.bilinear.weight": _refit(matrix, old.relations, new.relations, matrix[0]),
        "head.bilinear.bias": _refit(bias, old.relations, new.relations, bias[0] + _FIRST_MARGIN),
        TOKEN_TYPES: types,
    }


def refit_tagger_weights(weights: Weights, old: Architecture, new: Architecture) -> Weights:
    """Known entity types keep their tags. A new type's start as the mean of the known ones."""
    refitted = dict(weights)
    for name in ("head.tag.weight", "head.tag.bias"):
        # Doubling the outside tag gives it a row of two tags, like each type.
        by_type = torch.cat([weights[name][:1], weights[name]]).unflatten(0, (-1, 2))
        by_type = _refit(by_type, old.entity_types, new.entity_types, by_type[1:].mean(0))
        refitted[name] = by_type.flatten(0, 1)[1:]
    return refitted


def _fresh(pretrained: PretrainedEncoder, head: nn.Module, token_types: int) -> Weights:
    plain_text_type = pretrained.load().token_type_embeddings.detach()[0]
    return {TOKEN_TYPES: plain_text_type.repeat(token_types, 1), **head.state_dict(prefix="head.")}


def _refit(rows: Tensor, old: Sequence[str], new: Sequence[str], unknown: Tensor) -> Tensor:
    """Row 0 belongs to no class, and row 1 + i to class i."""
    known = dict(zip(old, rows[1:], strict=True))
    return torch.stack([rows[0], *(known.get(name, unknown) for name in new)])
