"""Devices and number formats for inference."""

from typing import Literal

import torch
from torch import nn

from factmill.schemas.errors import FactmillError
from factmill.workers.encoder import Encoder, EncoderLayer
from factmill.workers.int8 import quantize
from factmill.workers.pieces import WordPieces

Precision = Literal["auto", "int8", "bfloat16", "float32"]

# Below this, making kernels for each new length costs more than int8 saves.
_LEAST_INT8_WIDTH = 256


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
    return "int8" if torch.cpu.get_capabilities().get("avx2") else "float32"


def prepare_for_inference(
    encoder: Encoder,
    head: nn.Module,
    pieces: WordPieces,
    device: torch.device,
    precision: Precision,
) -> None:
    """Move a network to its device and number format, in place."""
    if precision == "auto":
        is_narrow = device.type == "cpu" and encoder.config.width < _LEAST_INT8_WIDTH
        precision = "float32" if is_narrow else fastest_precision(device)
    if precision == "int8" and device.type != "cpu":
        raise FactmillError("int8 is for CPUs: use bfloat16 on a GPU")
    has_bfloat16 = torch.cpu.get_capabilities().get("avx512_bf16")
    use_bfloat16 = precision == "bfloat16" or (precision == "int8" and has_bfloat16)
    dtype = torch.bfloat16 if use_bfloat16 else torch.float32

    head.eval().requires_grad_(False).to(device, dtype)
    encoder.eval().requires_grad_(False).to(device, torch.float32 if precision == "int8" else dtype)
    for layer in encoder.layer:
        assert isinstance(layer, EncoderLayer)
        layer.attention_dtype = dtype
    if precision == "int8":
        quantize(encoder, pieces)
