"""The third phase: actors run the models on batches, and write the mentions and scores layers."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

from factmill.kb.settings import Settings
from factmill.kb.storage import Storage
from factmill.pipeline.actor_pool import ActorPool
from factmill.pipeline.batches import Batch
from factmill.pipeline.hardware import Hardware
from factmill.pipeline.isolation import Outcome, run_isolating
from factmill.pipeline.model_worker import ModelWorker, load_batch
from factmill.pipeline.progress import Progress

_log = logging.getLogger(__name__)


def score_batches(
    batches: Sequence[Batch],
    storage: Storage,
    settings: Settings,
    progress: Progress,
    *,
    device: str,
    hardware: Hardware,
) -> Counter[str]:
    """Returns the seconds that the workers spent on each step, summed over the workers."""
    import ray

    load_on_cpu = ray.remote(load_batch).options(max_retries=0)

    def submit(actor: Any, batch: Batch) -> Any:
        if device == "cpu":
            return actor.load_and_score.remote(batch)
        return actor.score.remote(
            load_on_cpu.remote(storage, settings.model_config.language, batch)
        )

    seconds: Counter[str] = Counter()
    pool = ActorPool(
        ModelWorker, (storage, settings, device), submit, device, hardware, len(batches)
    )
    for outcome in run_batches(batches, pool, progress, "extracting"):
        if outcome.failure:
            _log.warning("a document is skipped: %s", outcome.failure)
        seconds.update(outcome.result)
    return seconds


def run_batches(
    batches: Sequence[Batch], pool: ActorPool[Batch], progress: Progress, stage: str
) -> list[Outcome[Batch]]:
    outcomes = []
    total = sum(batch.characters for batch in batches)
    longest_first = sorted(batches, key=lambda batch: -batch.characters)
    with pool, progress.stage(stage, unit="documents", total_work=total) as advance:
        for outcome in run_isolating(longest_first, pool):
            advance(len(outcome.unit.rows), outcome.unit.characters)
            outcomes.append(outcome)
    return outcomes
