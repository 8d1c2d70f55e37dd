"""One run of the pipeline: read, plan, run the models, resolve, commit."""

import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from factmill.kb.generations import write_generation
from factmill.kb.layers import Parts, layer_folder, reusable_parts
from factmill.kb.manifest import Generation
from factmill.kb.review.applying import take_in_decisions
from factmill.kb.settings import Settings
from factmill.kb.storage import WORK
from factmill.kb.writer import Writer
from factmill.pipeline.cluster import ray_session, run_pass
from factmill.pipeline.hardware import Hardware, choose_device
from factmill.pipeline.planning import DocumentCounts, Plan, Request, plan
from factmill.pipeline.progress import Progress
from factmill.pipeline.reading import StagedInput, read_sources
from factmill.pipeline.scoring import score_batches
from factmill.pipeline.sources.protocols import Source
from factmill.schemas.errors import FactmillError
from factmill.workers.model_folder import ModelFolder

_LEAST_BATCH_CHARACTERS = {"cpu": 6_000, "cuda": 400_000}


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a build or update did, or in a dry run would do."""

    location: str
    documents: DocumentCounts
    generation: Generation | None
    """The KB's current generation."""
    committed: bool
    """Whether this run made it."""
    seconds: float
    stage_seconds: Mapping[str, float]
    worker_seconds: Mapping[str, float]
    """The models' workers' time on each step, summed over the workers."""


class CutShortInputError(FactmillError):
    """An input ends early. The KB has been committed, with the input's whole pages."""

    def __init__(self, message: str, report: Report) -> None:
        super().__init__(message)
        self.report = report


class Run:
    def __init__(
        self, writer: Writer, settings: Settings, hardware: Hardware, progress: Progress
    ) -> None:
        self._writer, self._storage = writer, writer.storage
        self._settings, self._hardware, self._progress = settings, hardware, progress
        self._previous = writer.manifest.current
        self._ray = ExitStack()
        self._device: str | None = None

    def __call__(
        self,
        sources: Sequence[Source],
        side_parts: Parts,
        *,
        absent: Literal["keep", "remove", "refuse"],
        dry_run: bool = False,
    ) -> Report:
        started = time.monotonic()
        with self._ray:
            if sources or self._hardware.address:
                self._start_ray()
            staged = self._read(sources, absent) if sources else StagedInput()
            planned = self._plan(staged, absent, dry_run)
            worker_seconds = self._extract(planned) if planned.batches else {}
            parts = {**planned.parts, **self._reusable("mentions", "scores"), **side_parts}
            generation = None if dry_run else self._resolve(parts, staged)
            if generation:
                inputs = [source.location for source in sources] if absent != "keep" else None
                self._writer.commit(generation, inputs)
        if dry_run:
            self._storage.clear(WORK)
        else:
            with self._progress.stage("publishing"):
                self._writer.finish()
                take_in_decisions(self._writer)  # Those that were made during the run.
        report = Report(
            location=self._storage.location,
            documents=planned.documents,
            generation=self._writer.manifest.current,
            committed=generation is not None,
            seconds=time.monotonic() - started,
            stage_seconds=self._progress.seconds,
            worker_seconds=dict(worker_seconds),
        )
        if staged.cut_short:
            raise CutShortInputError(f"{_cuts(staged)}; the whole pages were read", report)
        return report

    def _start_ray(self) -> str:
        """Returns the device that the models will run on."""
        if self._device is None:
            with self._progress.stage("starting"):
                self._ray.enter_context(ray_session(self._hardware.address))
            self._device = choose_device(self._hardware)
        return self._device

    def _read(self, sources: Sequence[Source], absent: str) -> StagedInput:
        staged = read_sources(sources, self._storage, self._progress)
        if staged.cut_short and (absent == "remove" or not staged.pages):
            raise FactmillError(f"{_cuts(staged)}; nothing was changed")
        if not staged.pages and absent != "keep":
            raise FactmillError("the input holds no articles or documents")
        return staged

    def _plan(
        self, staged: StagedInput, absent: Literal["keep", "remove", "refuse"], dry_run: bool
    ) -> Plan:
        catalog = self._previous.layers["catalog"] if self._previous else []
        request = Request(
            storage=self._storage,
            settings=self._settings,
            parts={"catalog": catalog, **self._reusable("text", "mentions", "scores")},
            staged=staged.names,
            absent=absent,
            least_batch_characters=_LEAST_BATCH_CHARACTERS[self._device or "cpu"],
            dry_run=dry_run,
        )
        with self._progress.stage("planning"):
            return run_pass(plan, request)

    def _extract(self, planned: Plan) -> Mapping[str, float]:
        if self._hardware.address is None:  # Once, and where the download's progress is seen.
            ModelFolder.find(self._settings.model).download()
        return score_batches(
            planned.batches,
            self._storage,
            self._settings,
            self._progress,
            device=self._start_ray(),
            hardware=self._hardware,
        )

    def _resolve(self, parts: Parts, staged: StagedInput) -> Generation | None:
        """The next generation, unless it would be the same as the current one."""
        previous = self._previous
        if previous and (previous.layers, previous.settings) == (parts, self._settings.to_dict()):
            return None
        with self._progress.stage("resolving"):
            arguments = self._storage, self._settings, parts, previous, staged.cut_short
            return run_pass(write_generation, *arguments)

    def _reusable(self, *layers: str) -> Parts:
        manifest = self._writer.manifest
        return {
            layer: reusable_parts(self._storage, manifest, layer_folder(layer, self._settings))
            for layer in layers
        }


def _cuts(staged: StagedInput) -> str:
    return "; ".join(reason for _, reason in staged.cut_short)
