"""The training loop: on one device, or on each of a torch process group's."""

import ctypes
import math
import os
import platform
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import distributed, nn
from torch.utils.data import DataLoader, Dataset

from factmill.schemas.errors import FactmillError
from factmill.schemas.files import written_whole
from factmill.training.adapters import training_dtype
from factmill.training.datasets import Examples
from factmill.training.recipe import Stage

CURVE_FILE = "curve.csv"
CHECKPOINT_SECONDS = 120
STEPS_PER_POINT = 20
MOST_LOADERS = 8
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3

Point = dict[str, float]
"""A point of the training curve: the step, the mean losses before it, and the time so far."""


def process_rank() -> tuple[int, int]:
    """This process's number, and how many train together."""
    if not distributed.is_initialized():
        return 0, 1
    return distributed.get_rank(), distributed.get_world_size()


@dataclass
class Loop:
    """Trains `objective`, which maps a list of examples to its weighted losses by name.

    Each step's examples and dropout follow from the seed and the step's number, so a run that
    is resumed from its checkpoint ends with the same weights as one that never stopped.
    """

    objective: nn.Module
    examples: Examples[Any]
    stage: Stage
    seed: int
    folder: Path

    def __post_init__(self) -> None:
        if self.stage.batch_size % (processes := process_rank()[1]):
            raise FactmillError(f"batch_size must be a multiple of the {processes} workers")
        self.trained = {
            name: value for name, value in self.objective.named_parameters() if value.requires_grad
        }
        self.device = next(iter(self.trained.values())).device
        self.steps = math.ceil(len(self.examples) * self.stage.epochs / self.stage.batch_size)
        self.optimizer = self._make_optimizer()
        self.curve: list[Point] = []
        self.checkpoint = self.folder / "checkpoint.pt"

    def run(self, on_point: Callable[[Point], None]) -> list[Point]:
        _keep_freed_memory()
        last = self._restore()
        self.objective.train()
        sums: Counter[str] = Counter()
        saved_at, wall, cpu = time.monotonic(), time.monotonic(), time.process_time()
        start = int(last["step"])
        for step, batch in enumerate(self._batches(start), start=start + 1):
            sums.update(self._step(step, batch))
            if step % STEPS_PER_POINT and step < self.steps:
                continue
            last = {
                "step": step,
                "steps": self.steps,
                "documents": step * self.stage.batch_size,
                "seconds": last["seconds"] - wall + (wall := time.monotonic()),
                "cpu_seconds": last["cpu_seconds"] - cpu + (cpu := time.process_time()),
                **{name: float(total) / (step - last["step"]) for name, total in sums.items()},
            }
            if not all(map(math.isfinite, last.values())):
                raise FactmillError(f"the loss is not finite by step {step}: lower the rates")
            sums.clear()
            self.curve.append(last)
            if process_rank()[0] == 0:
                self._write_curve()
                if time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                    self._save()
                    saved_at = time.monotonic()
            on_point(last)
        return self.curve

    def _step(self, step: int, batch: list[Any]) -> dict[str, torch.Tensor]:
        rank, _ = process_rank()
        torch.manual_seed(int(np.random.SeedSequence([self.seed, step, rank]).generate_state(1)[0]))
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak_rate"] * rate_share(step, self.steps, self.stage.warmup)
        dtype = training_dtype(self.device)
        with torch.autocast(
            self.device.type, enabled=dtype == torch.bfloat16, dtype=torch.bfloat16
        ):
            losses = self.objective(batch)
        torch.stack(list(losses.values())).sum().backward()
        self._average_gradients()
        nn.utils.clip_grad_norm_(self.trained.values(), self.stage.gradient_norm, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return {f"{name}_loss": loss.detach() for name, loss in losses.items()}

    def _average_gradients(self) -> None:
        _, processes = process_rank()
        if processes == 1:
            return
        weights = list(self.trained.values())
        # A part that this process's batch did not reach may have been reached in another.
        parts = [torch.zeros_like(each) if each.grad is None else each.grad for each in weights]
        flat = nn.utils.parameters_to_vector(parts) / processes
        distributed.all_reduce(flat)
        for each, part in zip(weights, flat.split([each.numel() for each in weights]), strict=True):
            each.grad = part.view_as(each)

    def _batches(self, start: int) -> Iterator[list[Any]]:
        rank, processes = process_rank()
        random = np.random.default_rng(self.seed)
        size = self.stage.batch_size
        epochs = math.ceil(self.steps * size / len(self.examples))
        order = np.concatenate([random.permutation(len(self.examples)) for _ in range(epochs)])
        batches = order[: self.steps * size].reshape(self.steps, size)[start:, rank::processes]
        loaders = 0
        if self.device.type == "cuda" and sys.platform == "linux":  # Keep the GPU from waiting.
            loaders = min(MOST_LOADERS, len(os.sched_getaffinity(0)) // (processes + 1))
        examples: Dataset[Any] = self.examples  # type: ignore[assignment]
        yield from DataLoader(
            examples,
            batch_sampler=batches.tolist(),
            collate_fn=list,
            num_workers=loaders,
            multiprocessing_context="fork" if loaders else None,
        )

    def _make_optimizer(self) -> torch.optim.Optimizer:
        groups: dict[tuple[float, float], list[nn.Parameter]] = {}
        for name, weight in self.trained.items():
            in_encoder = "encoder" in name.split(".")
            rate = self.stage.encoder_rate if in_encoder else self.stage.head_rate
            decay = self.stage.weight_decay if weight.dim() > 1 else 0.0
            groups.setdefault((rate, decay), []).append(weight)
        return torch.optim.AdamW(
            [
                {"params": weights, "peak_rate": rate, "weight_decay": decay}
                for (rate, decay), weights in groups.items()
            ],
            betas=(self.stage.betas[0], self.stage.betas[1]),
            fused=True,
        )

    def _save(self) -> None:
        state = {"weights": self.trained, "optimizer": self.optimizer.state_dict()}
        with written_whole(self.checkpoint) as path:
            torch.save(state | {"curve": self.curve}, path)

    def _write_curve(self) -> None:
        rows = ([f"{value:.7g}" for value in point.values()] for point in self.curve)
        with written_whole(self.folder / CURVE_FILE) as path:
            path.write_text("".join(",".join(row) + "\n" for row in [self.curve[0], *rows]))

    def _restore(self) -> Point:
        if not self.checkpoint.exists():
            return {"step": 0, "seconds": 0.0, "cpu_seconds": 0.0}
        state = torch.load(self.checkpoint, map_location=self.device, weights_only=True)
        self.objective.load_state_dict(state["weights"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        self.curve.extend(state["curve"])
        return self.curve[-1]


def rate_share(step: int, steps: int, warmup: float) -> float:
    """Linear warm-up, then linear decay. Steps count from 1, and none has a rate of 0."""
    rising = math.ceil(steps * warmup)
    return step / rising if step <= rising else (steps - step + 1) / (steps - rising)


def _keep_freed_memory() -> None:
    """glibc hands large blocks back at once, and a CPU step then waits for fresh pages."""
    if platform.libc_ver()[0] == "glibc":
        for option in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(option, 1 << 30)
