"""Read, plan, run the teacher. A rerun labels only the texts that the folder lacks."""

import json
import time
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from factmill.kb.layers import LAYERS, Parts
from factmill.kb.settings import Settings
from factmill.kb.storage import WORK, Storage, open_storage
from factmill.pipeline.actor_pool import ActorPool
from factmill.pipeline.batches import Batch
from factmill.pipeline.cluster import ray_session, run_pass
from factmill.pipeline.hardware import Hardware, choose_device
from factmill.pipeline.job_settings import (
    import_files,
    open_with_model,
    read_options,
)
from factmill.pipeline.label.planning import Request, plan, silver_parts
from factmill.pipeline.label.worker import Teacher
from factmill.pipeline.progress import Progress
from factmill.pipeline.reading import read_sources
from factmill.pipeline.scoring import run_batches
from factmill.pipeline.sources import ReadOptions
from factmill.schemas.errors import FactmillError
from factmill.schemas.files import FilePath
from factmill.workers.model_folder import ModelFolder

SETTINGS_FILE = "silver.json"
_LEAST_BATCH_CHARACTERS = {"cpu": 30_000, "cuda": 400_000}


@dataclass(frozen=True, kw_only=True)
class LabelReport:
    labelled: int
    """Texts that this run labelled."""
    earlier: int
    """Texts of the input that the folder had already."""
    skipped: dict[str, int]
    """Inputs that got no labels, by reason."""
    size: int
    """The bytes of all the folder's labels."""
    seconds: float


def label(
    inputs: Any,
    out: FilePath,
    *,
    model: FilePath | None = None,
    sections: Literal["lead", "all"] = "lead",
    text_column: str | None = None,
    id_column: str | None = None,
    title_column: str | None = None,
    templates: FilePath | None = None,
    ids: FilePath | None = None,
    reference: FilePath | None = None,
    address: str | None = None,
    device: str = "auto",
    workers: int | None = None,
    progress: bool = True,
) -> LabelReport:
    """Write soft labels and silver evidence for every pair of entities, as Parquet."""
    started, storage, shown = time.monotonic(), open_storage(out), Progress(progress)
    hardware = Hardware(address=address, device=device, workers=workers)
    if ids and not reference:
        raise FactmillError("ids are of use only with a reference")
    columns = text_column, id_column, title_column
    options = read_options(ReadOptions(), sections, *columns, templates)
    sources, settings = open_with_model(inputs, options, model)
    if not (storage.is_unused() or storage.exists(SETTINGS_FILE)):
        raise FactmillError(f"{storage.location} is not empty: give a new folder")
    with storage.lock():
        side_parts = _claim(storage, settings, shown, ids, reference)
        if address is None:
            ModelFolder.find(settings.model).download()
        with ray_session(address):
            device = choose_device(hardware)
            staged = read_sources(sources, storage, shown)
            request = Request(
                storage=storage,
                config=settings.model_config,
                locations=[source.location for source in sources],
                parts={"staged": staged.names, **side_parts},
                least_batch_characters=_LEAST_BATCH_CHARACTERS[device],
            )
            with shown.stage("planning"):
                planned = run_pass(plan, request)
            arguments = storage, settings, device, reference is not None
            pool = ActorPool(Teacher, arguments, _submit, device, hardware, len(planned.batches))
            outcomes = run_batches(planned.batches, pool, shown, "labelling")
        storage.clear(WORK)
        storage.clear(LAYERS)
    failures = Counter(outcome.failure for outcome in outcomes if outcome.failure)
    if staged.cut_short:
        raise FactmillError(f"{staged.cut_short[0][1]}; the whole pages were labelled")
    return LabelReport(
        labelled=sum(len(batch.rows) for batch in planned.batches) - failures.total(),
        earlier=planned.earlier,
        skipped=dict(failures + Counter(planned.skipped)),
        size=sum(silver_parts(storage).values()),
        seconds=time.monotonic() - started,
    )


def _submit(teacher: Any, batch: Batch) -> Any:
    return teacher.label.remote(batch)


def _claim(
    storage: Storage,
    settings: Settings,
    progress: Progress,
    ids: FilePath | None,
    reference: FilePath | None,
) -> Parts:
    """Keep two teachers' or references' labels out of one folder. Returns the imported files."""
    if (stored := storage.read(SETTINGS_FILE)) is None:
        storage.replace(SETTINGS_FILE, stored := b"{}", expected=None)
    side_parts = import_files(storage, progress, ids=ids, reference=reference)
    fingerprints = [settings.mentions_fingerprint, settings.scores_fingerprint]
    identity = {"model": fingerprints, **side_parts}
    if silver_parts(storage) and json.loads(stored) != identity:
        raise FactmillError(
            f"{storage.location} has labels from another model or reference: give a new folder"
        )
    storage.replace(SETTINGS_FILE, json.dumps(identity, indent=1).encode(), expected=stored)
    return side_parts
