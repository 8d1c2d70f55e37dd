"""Long input as the published DREEAM code reads it: in overlapping windows."""

import math

import numpy as np
import torch
from torch import Tensor

from factmill.workers.batches import Tokens
from factmill.workers.encoder import Encoder, Encoding


def encode_in_windows(
    encoder: Encoder, tokens: Tokens, pooled_layers: int, rows: Tensor
) -> Encoding:
    """Encode one sequence. Up to 1,022 tokens make the published two windows; more make more."""
    length, inner = len(tokens), encoder.config.max_positions - 2
    count = max(2, math.ceil((length - 2) / inner))
    starts = np.linspace(0, length - 2 - inner, count).round().astype(int).tolist()
    picks = [np.r_[0, start + 1 : start + 1 + inner, length - 1] for start in starts]
    window_rows = torch.cat([rows - start for start in starts])  # [windows, rows]
    hidden, attention = encoder(
        [Tokens(ids=tokens.ids[pick], types=tokens.types[pick]) for pick in picks],
        pooled_layers,
        window_rows.clamp(0, inner + 1),
    )

    total_hidden = hidden.new_zeros(length, hidden.shape[-1])
    total_attention = attention.new_zeros(*attention.shape[1:3], length)
    coverage = hidden.new_zeros(length, 1)
    for window, start in enumerate(starts):
        # The start and end tokens count only where they are the sequence's own.
        first, end = int(window > 0), inner + 1 + (window == count - 1)
        kept, place = slice(first, end), slice(start + first, start + end)
        has_row = (first <= window_rows[window]) & (window_rows[window] < end)
        total_hidden[place] += hidden[window, kept]
        total_attention[..., place] += attention[window, :, :, kept] * has_row[:, None]
        coverage[place] += 1
    total_attention = total_attention / total_attention.sum(-1, keepdim=True)
    return Encoding((total_hidden / coverage)[None], total_attention[None])
