"""Making an encoder trainable: whole, or through LoRA adapters beside frozen weights."""

import math
from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from factmill.schemas.errors import FactmillError
from factmill.training.recipe import Stage
from factmill.workers.encoder import Encoder
from factmill.workers.pretrained import PretrainedEncoder


class LoraLinear(nn.Module):
    """Unlike peft's, it adds the update inside a matrix product, and frozen weights can be bf16."""

    def __init__(self, linear: nn.Linear, rank: int, scale: float, dtype: torch.dtype) -> None:
        super().__init__()
        self.scale = scale
        self.weight = nn.Buffer(linear.weight.detach().to(dtype), persistent=False)
        self.bias = nn.Buffer(linear.bias.detach().to(dtype), persistent=False)
        bound = 1 / math.sqrt(linear.in_features)
        self.lora_A = nn.Parameter(torch.empty(rank, linear.in_features).uniform_(-bound, bound))
        self.lora_B = nn.Parameter(torch.zeros(linear.out_features, rank))

    @torch.no_grad()
    def start_from(self, lora_a: Tensor, lora_b: Tensor) -> None:
        """Ranks beyond the given ones stay fresh, so the layer computes what it did before."""
        rank = len(lora_a)
        if rank > len(self.lora_A):
            raise FactmillError(
                f"to go on from these weights, lora_rank must be 0 or {rank} or more"
            )
        self.lora_A[:rank], self.lora_B[:, :rank] = lora_a, lora_b

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.weight.dtype)
        narrow = functional.linear(inputs, self.lora_A) * self.scale
        outputs = functional.linear(inputs, self.weight, self.bias)
        return outputs.addmm_(narrow, self.lora_B.to(narrow.dtype).T)


class Dropout(nn.Dropout):
    """On a CPU, drawing four masks from each random number is twice as fast as torch's."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and self.p and input.is_cpu and input.shape[-1] % 4 == 0):
            return super().forward(input)
        draws = torch.empty(input.numel() // 4, dtype=torch.int64).random_(-(2**63), None)
        is_kept = draws.view(torch.int16).view(input.shape) >= round((self.p - 0.5) * 2**16)
        return input * is_kept.to(input.dtype) * (1 / (1 - self.p))


def trainable_encoder(
    pretrained: PretrainedEncoder, tuned: Mapping[str, Tensor], stage: Stage, dtype: torch.dtype
) -> Encoder:
    """An encoder that computes what `tuned` says, with what `stage` trains unfrozen."""
    if not stage.lora_rank:
        encoder = pretrained.load(tuned)
    else:
        encoder = pretrained.load({name: tuned[name] for name in tuned if ".lora_" not in name})
        encoder.requires_grad_(False).token_type_embeddings.requires_grad_(True)
        for name, linear in list(encoder.named_modules()):
            if isinstance(linear, nn.Linear):
                layer = LoraLinear(
                    linear, stage.lora_rank, pretrained.architecture.lora_scale, dtype
                )
                if f"{name}.lora_A" in tuned:
                    layer.start_from(tuned[f"{name}.lora_A"], tuned[f"{name}.lora_B"])
                encoder.set_submodule(name, layer)
    encoder.dropout = Dropout(stage.embedding_dropout)
    for block in encoder.layer:
        block.dropout = Dropout(stage.layer_dropout)
    return encoder


def training_dtype(device: torch.device) -> torch.dtype:
    """bf16 where the processor has instructions for it."""
    if device.type == "cuda":
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if has_bfloat16 else torch.float32
