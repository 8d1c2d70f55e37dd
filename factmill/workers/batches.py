"""Token sequences laid end to end, so that no layer but attention ever sees padding."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Integers = NDArray[np.int64]
Item = TypeVar("Item")
Result = TypeVar("Result")

GPU_BATCH_TOKENS = 32_768


@dataclass(frozen=True, kw_only=True)
class Tokens:
    """One sequence, from its start token to its end token."""

    ids: Integers
    types: Integers

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True, kw_only=True)
class TokenBatch:
    ids: Tensor  # [tokens]
    types: Tensor  # [tokens]
    positions: Tensor  # [tokens]
    lengths: Sequence[int]
    slots: Tensor | None
    """Each token's place in the padded layout. None if all sequences are equally long."""
    is_token: Tensor | None  # [docs, longest]

    @classmethod
    def of(cls, sequences: Sequence[Tokens], max_positions: int, device: torch.device) -> Self:
        """A sequence with more tokens than the encoder has positions is squeezed into them."""
        lengths = [len(sequence) for sequence in sequences]
        positions = [np.arange(n) * min(n, max_positions) // n for n in lengths]
        is_token = np.arange(max(lengths)) < np.array(lengths)[:, None]
        is_ragged = not is_token.all()
        return cls(
            ids=to_device(np.concatenate([sequence.ids for sequence in sequences]), device),
            types=to_device(np.concatenate([sequence.types for sequence in sequences]), device),
            positions=to_device(np.concatenate(positions), device),
            lengths=lengths,
            slots=to_device(np.flatnonzero(is_token), device) if is_ragged else None,
            is_token=to_device(is_token, device) if is_ragged else None,
        )

    def pad(self, packed: Tensor) -> Tensor:
        """[tokens, width] -> [docs, longest, width]"""
        docs, longest = len(self.lengths), max(self.lengths)
        if self.slots is not None:
            blank = packed.new_zeros(docs * longest, packed.shape[1])
            packed = blank.index_copy_(0, self.slots, packed)
        return packed.view(docs, longest, -1)

    def pack(self, padded: Tensor) -> Tensor:
        """[docs, longest, width] -> [tokens, width]"""
        rows = padded.flatten(0, 1)
        return rows if self.slots is None else rows.index_select(0, self.slots)


def to_device(array: NDArray[np.generic], device: torch.device) -> Tensor:
    return torch.from_numpy(array).to(device, non_blocking=True)


def stack_padded(arrays: Sequence[NDArray[np.generic]], device: torch.device) -> Tensor:
    """Stack arrays of one rank, filling with zeros up to the largest in each dimension."""
    shape = np.max([array.shape for array in arrays], axis=0)
    stacked = np.zeros((len(arrays), *shape), arrays[0].dtype)
    for slot, array in zip(stacked, arrays, strict=True):
        slot[tuple(map(slice, array.shape))] = array
    return to_device(stacked, device)


def run_in_batches(
    run: Callable[[Sequence[Item]], Sequence[Result]],
    items: Sequence[Item],
    lengths: Sequence[int],
    batch_tokens: int,
) -> list[Result]:
    """Run on batches of similar length, and return the results in the items' order."""
    results: dict[int, Result] = {}
    pending = list(_batches(lengths, batch_tokens))
    while pending:
        batch = pending.pop()
        try:
            results.update(zip(batch, run([items[i] for i in batch]), strict=True))
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
            pending += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
    return [results[i] for i in range(len(items))]


def batch_tokens_for(device: torch.device) -> int:
    """A CPU takes documents one by one: it is no slower, and neighbours cannot change a bit."""
    return 0 if device.type == "cpu" else GPU_BATCH_TOKENS


def _batches(lengths: Sequence[int], batch_tokens: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for item in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[item] > batch_tokens:
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch
