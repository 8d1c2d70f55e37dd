"""From a recipe and its data to a model folder."""

import dataclasses
import json
import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import torch

from factmill.schemas.files import FilePath
from factmill.schemas.model import CONFIG_FILE
from factmill.training.finishing import REPORT_FILE, finish
from factmill.training.loop import Point
from factmill.training.recipe import SERIES, Recipe, read_recipe
from factmill.training.run import Run
from factmill.training.series import series_runs
from factmill.training.stages import OnPoint, Stages
from factmill.training.weights import Weights
from factmill.workers.precision import choose_device

Job = Callable[[torch.device, OnPoint], object]
Launcher = Callable[[Job, torch.device, OnPoint], None]
"""Runs a job in each of several processes that form a torch process group."""


def train(
    recipe: FilePath,
    out: FilePath,
    data: Mapping[str, FilePath],
    *,
    settings: Mapping[str, object] | None = None,
    device: str = "auto",
    launcher: Launcher | None = None,
    on_point: OnPoint = lambda stage, point: None,
) -> dict[str, Any]:
    """Run a recipe, or the rest of it, and return the figures on dev: for a series, by model.

    docs/training.md explains the arguments.
    """
    paths = {name: Path(path).resolve() for name, path in data.items()}
    fields, folder = read_recipe(os.fspath(recipe), settings), Path(out).resolve()
    if SERIES not in fields:
        run = Run(Recipe.of(fields, os.fspath(recipe)), paths, folder)
        return _train(run, device, launcher, on_point)
    return {
        name: _train(run, device, launcher, partial(_within, name, on_point))
        for name, run in series_runs(fields, os.fspath(recipe), paths, folder)
    }


def _within(model: str, on_point: OnPoint, stage: str, point: Point) -> None:
    on_point(f"{model}, {stage}", point)


def _train(run: Run, device: str, launcher: Launcher | None, on_point: OnPoint) -> dict[str, Any]:
    chosen_device = choose_device(device)
    with run.claim_folder():
        if not (run.out / CONFIG_FILE).exists():
            if launcher:  # A copy, so that each process reads the data for itself.
                launcher(partial(_run_stages, dataclasses.replace(run)), chosen_device, on_point)
            finish(run, _run_stages(run, chosen_device, on_point), device)
    report: dict[str, Any] = json.loads((run.work / REPORT_FILE).read_bytes())
    return report


def _run_stages(run: Run, device: torch.device, on_point: OnPoint) -> dict[str, Weights]:
    return Stages(run, device, on_point).run_all()
