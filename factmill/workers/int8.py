"""The encoder's linear layers in int8, with one scale for each token and each weight row.

A token's result then depends on that token alone, whatever else is in the sequence.
"""

import functools

import numpy as np
import torch
from torch import Tensor, nn

from factmill.workers.batches import Tokens
from factmill.workers.encoder import Encoder
from factmill.workers.pieces import WordPieces

_LEAST_SCALE = 1e-12
_LEAST_GELU = -0.17
# Adding this rounds a float, and leaves the whole number in its lowest byte.
_ROUNDER = 1.5 * 2**23
# Any prose will do: the same few channels are large in every text.
_PROBE = "* Bergen * ( founded in 1070 ) is a city in Norway , by the sea . Grieg was born there ."


@torch.no_grad()
def quantize(encoder: Encoder, pieces: WordPieces) -> None:
    samples = _sample_inputs(encoder, pieces)
    for layer in encoder.layer:
        for name, child in list(layer.named_children()):
            if isinstance(child, nn.Linear):
                setattr(layer, name, Int8Linear(child, samples.get(child), name == "output"))


class Int8Linear(nn.Module):
    """Moves and scales the input's channels so that it fills the 256 steps, and undoes that in
    the weights. Each pass over a tensor costs 1% of the layer, so there are few."""

    def __init__(self, linear: nn.Linear, sample: Tensor | None, follows_gelu: bool) -> None:
        super().__init__()
        weight, bias = linear.weight.data, linear.bias.data
        self.follows_gelu = follows_gelu
        self.damping = self.shift = None
        if follows_gelu:
            bias = bias + _LEAST_GELU * weight.double().sum(1).float()
        elif sample is not None:
            centre, self.damping = _centre_and_damping(sample)
            self.shift = -centre * self.damping
            bias = bias + (weight.double() @ centre.double()).float()
            weight = weight / self.damping
        self.zero = 0 if follows_gelu else 128
        self.rounder = torch.full((linear.in_features,), _ROUNDER + self.zero)
        self.scale = (_weight_peaks(weight) / 127).clamp_min_(_LEAST_SCALE)
        steps = (weight / self.scale[:, None]).round_().to(torch.int8)
        self.weight, self.bias = torch.ops.onednn.qlinear_prepack(steps, None), bias

    def forward(self, inputs: Tensor) -> Tensor:
        """Overwrites `inputs` if they come from GELU."""
        if self.follows_gelu:
            inputs = inputs.sub_(_LEAST_GELU)
            peak = inputs.amax(1, keepdim=True)
        else:
            if self.shift is not None and self.damping is not None:
                inputs = torch.addcmul(self.shift, inputs, self.damping)
            peak = inputs.abs().amax(1, keepdim=True)
        step = peak.div_(255 - self.zero).clamp_min_(_LEAST_SCALE)
        rounded = torch.addcmul(
            self.rounder, inputs, step.reciprocal(), out=inputs if self.follows_gelu else None
        )
        steps = rounded.view(torch.int32).to(torch.uint8)
        outputs = multiply(steps, self.zero, self.weight, self.scale)
        return torch.addcmul(self.bias, outputs, step, out=outputs)


def multiply(inputs: Tensor, zero: int, packed_weight: Tensor, scale: Tensor) -> Tensor:
    """(uint8 inputs − zero) @ int8 weights · scale, in float32."""
    weight_zero = torch.zeros(1, dtype=torch.int64)
    product: Tensor = torch.ops.onednn.qlinear_pointwise(
        inputs, 1.0, zero, packed_weight, scale, weight_zero, None, 1.0, 0, torch.float32,
        "none", [], "",
    )  # fmt: skip
    return product


def _weight_peaks(weight: Tensor) -> Tensor:
    """Without VNNI, each two neighbouring products are added in 16 bits, so their sum must fit."""
    if _adds_exactly():
        return weight.abs().amax(1)
    pairs = weight.unflatten(1, (-1, 2))
    return torch.maximum(pairs.abs().amax(2), pairs.sum(2).abs()).amax(1)


@functools.cache
def _adds_exactly() -> bool:
    inputs = torch.full((16, 64), 255, dtype=torch.uint8)
    weight = torch.ops.onednn.qlinear_prepack(torch.full((16, 64), 127, dtype=torch.int8), None)
    return bool((multiply(inputs, 0, weight, torch.ones(16)) == 64 * 255 * 127).all())


def _centre_and_damping(sample: Tensor) -> tuple[Tensor, Tensor]:
    """Move half of each large channel's excess into the weights (SmoothQuant, Xiao et al. 2023).

    RoBERTa has channels 15 times the median's size, which would leave the rest 4 bits.
    Rounding keeps the sample's last bits, which vary with the thread count, out of the result.
    """
    centre = ((sample.amax(0) + sample.amin(0)) / 2).round()
    peaks = (sample - centre).abs().amax(0)
    excess = (peaks / peaks.median().clamp_min(_LEAST_SCALE)).clamp_min(1)
    return centre, torch.exp2(-excess.log2().round() / 2)


def _sample_inputs(encoder: Encoder, pieces: WordPieces) -> dict[nn.Module, Tensor]:
    """Of the layers that read the residual stream."""
    samples: dict[nn.Module, Tensor] = {}
    for layer in encoder.layer:
        for name in ("query_key_value", "intermediate"):
            layer.get_submodule(name).register_forward_pre_hook(
                lambda linear, inputs: samples.update({linear: inputs[0]})
            )
    ids, _ = pieces.join([pieces.of(word) for word in _PROBE.split()])
    encoder([Tokens(ids=ids, types=np.zeros_like(ids))])
    return samples
