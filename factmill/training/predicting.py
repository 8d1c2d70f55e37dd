"""Running a model over labelled documents, on all of this machine's cores."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import torch

from factmill.schemas.passages import Passage
from factmill.training.matching import Prediction
from factmill.workers.fusion import fuse
from factmill.workers.model import Model

Item = TypeVar("Item")
Result = TypeVar("Result")

_PASSAGES_AT_ONCE = {"cpu": 1, "cuda": 512}


def predict(
    model: Model, passages: Sequence[Passage], *, end_to_end: bool = False, fusion: bool = False
) -> Iterator[Prediction]:
    """With `end_to_end`, the tagger's entities replace the passages' own."""
    scorer, tagger = model.scorer, model.tagger if end_to_end else None

    def run(group: Sequence[Passage]) -> list[Prediction]:
        if tagger:
            found = zip(group, tagger.find_entities(group), strict=True)
            group = [dataclasses.replace(passage, entities=own) for passage, own in found]
        candidates = scorer.score(group)
        if fusion:
            candidates = fuse(scorer, group, candidates)
        return list(map(Prediction, group, candidates))

    return map_groups(run, passages, model.device)


def map_groups(
    run: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item], device: torch.device
) -> Iterator[Result]:
    """Each document gets one thread, so that its scores are those that `build` would give it."""
    size, cores = _PASSAGES_AT_ONCE[device.type], torch.get_num_threads()
    groups = (items[first : first + size] for first in range(0, len(items), size))
    threads = cores if device.type == "cpu" else 1
    pool = ThreadPoolExecutor(threads, initializer=partial(torch.set_num_threads, 1))
    try:
        for results in pool.map(run, groups):
            yield from results
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)
