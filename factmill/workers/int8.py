"""The encoder's linear layers in int8, with one scale for each token and each weight row.

A token's result then depends on that token alone, whatever else is in the sequence.
"""

import numpy as np
import torch
from torch import Tensor, nn

from factmill.workers.batches import Tokens
from factmill.workers.encoder import Encoder
from factmill.workers.pieces import WordPieces

_INT8_MAX = 127
_LEAST_SCALE = 1e-12
_READ_THE_RESIDUAL = ("query_key_value", "intermediate")
# Any prose will do: the same few channels are large in every text.
_PROBE = "* Bergen * ( founded in 1070 ) is a city in Norway , by the sea . Grieg was born there ."


@torch.no_grad()
def quantize(encoder: Encoder, pieces: WordPieces) -> None:
    peaks = _input_peaks(encoder, pieces)
    for layer in encoder.layer:
        for name, child in list(layer.named_children()):
            if isinstance(child, nn.Linear):
                setattr(layer, name, Int8Linear(child, peaks.get(child)))


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, input_peaks: Tensor | None) -> None:
        super().__init__()
        self.damping = None if input_peaks is None else _damping(input_peaks)
        weight = linear.weight if self.damping is None else linear.weight / self.damping
        scale = weight.abs().amax(1, keepdim=True).div_(_INT8_MAX).clamp_min_(_LEAST_SCALE)
        steps = (weight / scale).round_()
        self.weight, self.scale, self.bias = steps.to(torch.int8).T, scale.flatten(), linear.bias
        self.row_sums = steps.sum(1) * self.scale

    def forward(self, inputs: Tensor) -> Tensor:
        if self.damping is not None:
            inputs = inputs * self.damping
        # Centring each token's range doubles the resolution of GELU's one-sided output.
        low, high = inputs.amin(1, keepdim=True), inputs.amax(1, keepdim=True)
        middle, scale = (high + low) / 2, ((high - low) / (2 * _INT8_MAX)).clamp_min_(_LEAST_SCALE)
        quantized = (inputs - middle).mul_(scale.reciprocal()).round_().to(torch.int8)
        outputs = torch._int_mm(quantized, self.weight).float().mul_(scale)
        torch.addcmul(self.bias, outputs, self.scale, out=outputs)
        return outputs.addcmul_(middle, self.row_sums)


def _damping(peaks: Tensor) -> Tensor:
    """Move half of each large channel's excess into the weights (SmoothQuant, Xiao et al. 2023).

    RoBERTa has channels 15 times the median's size, which would leave the rest 4 bits.
    Whole powers keep the last bits of the peaks, which vary with the thread count, out of it.
    """
    excess = (peaks / peaks.median().clamp_min(_LEAST_SCALE)).clamp_min(1)
    return torch.exp2(-excess.log2().round() / 2)


def _input_peaks(encoder: Encoder, pieces: WordPieces) -> dict[nn.Module, Tensor]:
    peaks: dict[nn.Module, Tensor] = {}

    def record(linear: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[linear] = inputs[0].abs().amax(0)

    for layer in encoder.layer:
        for name in _READ_THE_RESIDUAL:
            layer.get_submodule(name).register_forward_pre_hook(record)
    ids, _ = pieces.join([pieces.of(word) for word in _PROBE.split()])
    encoder([Tokens(ids=ids, types=np.zeros_like(ids))])
    return peaks
