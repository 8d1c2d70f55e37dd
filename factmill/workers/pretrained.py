"""Pretrained encoders, from the Hugging Face hub or a folder, in our encoder's layout."""

import dataclasses
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor

from factmill.schemas.errors import FactmillError
from factmill.schemas.model import Architecture
from factmill.workers.encoder import Encoder, EncoderConfig
from factmill.workers.hub import encoder_file

# RoBERTa's positions start after its padding id, 1.
_FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2, "camembert": 2}
_LAYER_PARTS = {
    "attention_output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "intermediate": "intermediate.dense",
    "output": "output.dense",
    "output_norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class PretrainedEncoder:
    architecture: Architecture
    model_folder: Path = Path()

    def file(self, name: str) -> Path:
        return encoder_file(self.architecture, self.model_folder, name)

    def config(self) -> EncoderConfig:
        fields = self._fields()
        return EncoderConfig(
            vocabulary=fields["vocab_size"],
            width=fields["hidden_size"],
            intermediate_width=fields["intermediate_size"],
            layers=fields["num_hidden_layers"],
            heads=fields["num_attention_heads"],
            max_positions=fields["max_position_embeddings"] - self._first_position(),
            token_types=fields["type_vocab_size"],
            norm_epsilon=fields["layer_norm_eps"],
        )

    def load(self, tuned: Mapping[str, Tensor] | None = None) -> Encoder:
        """The encoder in float32, with `tuned` tensors put in place and LoRA adapters merged."""
        tuned = {name: tensor.float() for name, tensor in (tuned or {}).items()}
        weights = {name: tensor for name, tensor in tuned.items() if ".lora_" not in name}
        if "word_embeddings" not in weights:
            weights = self.rename(load_file(self.file("model.safetensors"))) | weights
        for layer in (name.removesuffix(".lora_A") for name in tuned if name.endswith(".lora_A")):
            weights[f"{layer}.weight"] = weights[f"{layer}.weight"].addmm(
                tuned[f"{layer}.lora_B"],
                tuned[f"{layer}.lora_A"],
                alpha=self.architecture.lora_scale,
            )
        token_types = len(weights["token_type_embeddings"])
        with torch.device("meta"):
            encoder = Encoder(dataclasses.replace(self.config(), token_types=token_types))
        encoder.load_state_dict(weights, assign=True)
        return encoder

    def rename(self, checkpoint: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """transformers' tensors under our names, with query, key and value stacked."""
        theirs = {_plain_name(name): tensor.float() for name, tensor in checkpoint.items()}
        positions = theirs["embeddings.position_embeddings.weight"]
        ours = {
            "word_embeddings": theirs["embeddings.word_embeddings.weight"],
            "position_embeddings": positions[self._first_position() :],
            "token_type_embeddings": theirs["embeddings.token_type_embeddings.weight"],
        }
        for kind in ("weight", "bias"):
            ours[f"embedding_norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
            for layer in (f"layer.{number}" for number in range(self.config().layers)):
                for our_part, their_part in _LAYER_PARTS.items():
                    ours[f"{layer}.{our_part}.{kind}"] = theirs[
                        f"encoder.{layer}.{their_part}.{kind}"
                    ]
                ours[f"{layer}.query_key_value.{kind}"] = torch.cat(
                    [
                        theirs[f"encoder.{layer}.attention.self.{part}.{kind}"]
                        for part in ("query", "key", "value")
                    ]
                )
        return ours

    def _fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = json.loads(self.file("config.json").read_bytes())
        if fields.get("model_type") not in _FIRST_POSITION or fields["hidden_act"] != "gelu":
            raise FactmillError(
                f"the encoder {self.architecture.encoder} is not supported: "
                f"its type must be one of {', '.join(_FIRST_POSITION)}, with GELU"
            )
        return fields

    def _first_position(self) -> int:
        return _FIRST_POSITION[self._fields()["model_type"]]


def _plain_name(name: str) -> str:
    """Without a task model's prefix, and without the first BERT checkpoints' names for norms."""
    name = re.sub(r"^\w+\.(?=embeddings\.|encoder\.)", "", name)
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("Norm.beta", "Norm.bias")
