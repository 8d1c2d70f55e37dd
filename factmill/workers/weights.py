"""Networks from a model folder's safetensors files."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from factmill.schemas.errors import FactmillError
from factmill.schemas.model import RELATIONS_FILE, TAGGER_FILE, Architecture
from factmill.workers.dreeam import Dreeam, PairHead
from factmill.workers.encoder import Encoder
from factmill.workers.pretrained import PretrainedEncoder
from factmill.workers.tagger_network import TaggerHead, TaggerNetwork


def load_tagger_network(folder: Path, architecture: Architecture) -> TaggerNetwork:
    return tagger_with_head(*_read(folder / TAGGER_FILE, architecture), architecture)


def load_dreeam(folder: Path, architecture: Architecture) -> Dreeam:
    return dreeam_with_head(*_read(folder / RELATIONS_FILE, architecture), architecture)


def tagger_with_head(
    encoder: Encoder, weights: Mapping[str, Tensor], architecture: Architecture
) -> TaggerNetwork:
    with torch.device("meta"):
        head = TaggerHead(
            encoder_width=encoder.config.width,
            entity_types=len(architecture.entity_types),
            width=len(weights["span.bias"]),
        )
    _assign(head, weights)
    return TaggerNetwork(encoder, head)


def dreeam_with_head(
    encoder: Encoder, weights: Mapping[str, Tensor], architecture: Architecture
) -> Dreeam:
    with torch.device("meta"):
        head = PairHead(
            encoder_width=encoder.config.width,
            width=len(weights["head_extractor.bias"]),
            group_size=architecture.group_size,
            relations=len(architecture.relations),
        )
    _assign(head, weights)
    return Dreeam(encoder, head, architecture)


def with_prefix(tensors: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {
        name.removeprefix(prefix): tensor
        for name, tensor in tensors.items()
        if name.startswith(prefix)
    }


def _read(path: Path, architecture: Architecture) -> tuple[Encoder, dict[str, Tensor]]:
    """The tuned encoder, and the head's weights."""
    try:
        tensors = load_file(path)
        encoder = PretrainedEncoder(architecture, path.parent).load(
            with_prefix(tensors, "encoder.")
        )
    except (SafetensorError, RuntimeError, KeyError) as error:
        cause = " ".join(str(error).split())[:200]
        raise FactmillError(f"cannot load {path} over {architecture.encoder}: {cause}") from error
    return encoder, {name: tensor.float() for name, tensor in with_prefix(tensors, "head.").items()}


def _assign(head: nn.Module, weights: Mapping[str, Tensor]) -> None:
    try:
        head.load_state_dict(weights, assign=True)
    except RuntimeError as error:
        raise FactmillError("the model's weights do not fit its config.json") from error
