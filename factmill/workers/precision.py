"""Devices and number formats for inference."""

from typing import Literal

import torch
from torch import Tensor, nn

from factmill.schemas.errors import FactmillError
from factmill.workers.encoder import Encoder, EncoderLayer

Precision = Literal["auto", "int8", "bfloat16", "float32"]

_INT8_MAX = 127
_LEAST_SCALE = 1e-12


def choose_device(device: str) -> torch.device:
    if device == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if device != "cpu" and not device.startswith("cuda"):
        raise FactmillError(f"the device must be auto, cpu or cuda, not '{device}'")
    if device != "cpu" and not torch.cuda.is_available():
        raise FactmillError("torch sees no CUDA device: use the device 'auto' or 'cpu'")
    return torch.device(device)


def fastest_precision(device: torch.device) -> Precision:
    if device.type == "cuda":
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return "bfloat16" if has_bfloat16 else "float32"
    # Without VNNI, torch multiplies int8 matrices in a plain loop.
    return "int8" if torch.cpu.get_capabilities().get("avx512_vnni") else "float32"


def prepare_for_inference(
    encoder: Encoder, head: nn.Module, device: torch.device, precision: Precision
) -> None:
    """Move a network to its device and number format, in place."""
    if precision == "auto":
        precision = fastest_precision(device)
    has_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16")
    use_bfloat16 = precision == "bfloat16" or (precision == "int8" and has_bfloat16)
    dtype = torch.bfloat16 if use_bfloat16 else torch.float32

    head.eval().requires_grad_(False).to(device, dtype)
    encoder.eval().requires_grad_(False).to(device, torch.float32 if precision == "int8" else dtype)
    for layer in encoder.layer:
        assert isinstance(layer, EncoderLayer)
        layer.attention_dtype = dtype
        if precision == "int8":
            for name, child in list(layer.named_children()):
                if isinstance(child, nn.Linear):
                    setattr(layer, name, Int8Linear(child))


class Int8Linear(nn.Module):
    """One scale for each token and weight row, so that a token's result depends on it alone."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scale = _quantize(linear.weight)
        self.weight, self.scale, self.bias = weight.T, scale.flatten(), linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        quantized, scale = _quantize(inputs)
        products = torch._int_mm(quantized, self.weight).float().mul_(scale)
        return torch.addcmul(self.bias, products, self.scale, out=products)


def _quantize(rows: Tensor) -> tuple[Tensor, Tensor]:
    scratch = rows.abs()
    scale = scratch.amax(1, keepdim=True).div_(_INT8_MAX).clamp_min_(_LEAST_SCALE)
    return torch.mul(rows, scale.reciprocal(), out=scratch).round_().to(torch.int8), scale
