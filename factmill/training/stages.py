"""Running a recipe's stages. Each ends by writing one file, and is then never run again."""

import copy
import json
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save
from torch import distributed, nn

from factmill.schemas.errors import FactmillError
from factmill.schemas.files import written_whole
from factmill.schemas.model import RELATIONS_FILE, TAGGER_FILE
from factmill.training import weights as starts
from factmill.training.adapters import trainable_encoder, training_dtype
from factmill.training.datasets import DataSet, Examples, chosen_documents
from factmill.training.loop import Loop, Point, process_rank
from factmill.training.recipe import Stage
from factmill.training.relation_objective import RelationExample, RelationObjective
from factmill.training.run import Run
from factmill.training.tagger_objective import TaggerExample, TaggerObjective
from factmill.training.teaching import Teacher, label_file
from factmill.training.weights import Weights
from factmill.workers.model import Model
from factmill.workers.pieces import WordPieces
from factmill.workers.pretrained import PretrainedEncoder
from factmill.workers.silver_files import SilverSet
from factmill.workers.weights import dreeam_with_head, tagger_with_head, with_prefix

NETWORK_FILES = {"tagger": TAGGER_FILE, "relations": RELATIONS_FILE}
RECORD_FILE = "stage.json"

OnPoint = Callable[[str, Point], None]


@dataclass
class Stages:
    run: Run
    device: torch.device
    on_point: OnPoint

    def __post_init__(self) -> None:
        self.architecture = self.run.config.architecture
        self.pretrained = PretrainedEncoder(self.architecture)
        self.data: dict[str, DataSet] = dict(self.run.data)

    def run_all(self) -> dict[str, Weights]:
        """Run what is left to run, and return each network's final weights."""
        inherited = self._inherited()
        networks, start = dict(inherited), None
        for name, stage in self.run.recipe.stages.items():
            folder = self.run.work / name
            if not stage.branch:
                start = (inherited if stage.restart else networks).get(stage.task)
            is_done = (folder / RECORD_FILE).exists()
            _wait_for_all()
            if not is_done and stage.task == "label":
                self._label(name, stage, networks)
            elif not is_done:
                self._train(name, stage, start)
            _wait_for_all()
            if stage.task == "label":
                self.data[name] = SilverSet(folder)
            else:
                trained = load_file(folder / NETWORK_FILES[stage.task])
                if stage.branch:
                    other = networks[stage.task]
                    trained = {key: (trained[key] + other[key]) / 2 for key in trained}
                networks[stage.task] = trained
        return networks

    def _inherited(self) -> dict[str, Weights]:
        if not (start := self.run.start):
            return {}
        refit = {"tagger": starts.refit_tagger_weights, "relations": starts.refit_relation_weights}
        return {
            task: refit[task](
                {name: tensor.float() for name, tensor in load_file(start.path / file).items()},
                start.config.architecture,
                self.architecture,
            )
            for task, file in NETWORK_FILES.items()
            if (start.path / file).exists()
        }

    def _train(self, name: str, stage: Stage, weights: Weights | None) -> None:
        folder, seed = self.run.work / name, self.run.recipe.seed
        chosen = chosen_documents(stage, self.data, self.run.dev.summaries)
        pieces = WordPieces(self.pretrained.file("tokenizer.json"), self.architecture)
        of: Any = (
            TaggerExample.of if stage.task == "tagger" else partial(RelationExample.of, stage=stage)
        )
        prepare = partial(of, pieces=pieces, architecture=self.architecture)
        examples = Examples(stage, self.data, chosen, prepare)
        if not examples:
            raise FactmillError(f"stage {name} has no documents with entities that are not in dev")

        torch.manual_seed(seed)  # Branches can be averaged only if their fresh weights are equal.
        # Training changes its tensors in place, and a later stage may start from the given ones.
        weights = copy.deepcopy(weights) or self._fresh(stage)
        objective = self._objective(stage, weights).to(self.device)
        loop = Loop(objective, examples, stage, seed + stage.branch, folder)
        curve = loop.run(partial(self.on_point, name))
        if process_rank()[0] == 0:
            kept = {key: weights[key] for key in weights if stage.lora_rank}
            trained = {key: value.detach().cpu() for key, value in loop.trained.items()}
            write_networks(folder, {stage.task: kept | with_prefix(trained, "network.")})
            self._record(folder, {key: len(chosen[key]) for key in chosen}, curve[-1])
            loop.checkpoint.unlink(missing_ok=True)

    def _label(self, name: str, stage: Stage, networks: dict[str, Weights]) -> None:
        folder, is_first = self.run.work / name, process_rank()[0] == 0
        if is_first:
            write_networks(folder / "teacher", networks)
            self.run.config.write(folder / "teacher")
        _wait_for_all()
        load = partial(Model.load, device=str(self.device))
        teachers = [Teacher(load(folder / "teacher"), 1.0)]
        teachers += [Teacher(load(model), weight) for model, weight in stage.co_teachers.items()]
        start, counts = time.monotonic(), dict.fromkeys(stage.data, 0)
        for key in stage.data:
            for count in label_file(teachers, self.run.paths[key], folder, key):
                counts[key] = count
                self.on_point(name, {"documents": sum(counts.values())})
        _wait_for_all()
        if is_first:
            end = {"documents": sum(counts.values()), "seconds": time.monotonic() - start}
            self._record(folder, counts, end)
            shutil.rmtree(folder / "teacher")

    def _fresh(self, stage: Stage) -> Weights:
        if stage.task == "tagger":
            return starts.fresh_tagger_weights(self.pretrained)
        return starts.fresh_relation_weights(self.pretrained, self.run.recipe.model.head_width)

    def _objective(self, stage: Stage, weights: Weights) -> nn.Module:
        tuned, head = with_prefix(weights, "encoder."), with_prefix(weights, "head.")
        encoder = trainable_encoder(self.pretrained, tuned, stage, training_dtype(self.device))
        if stage.task == "tagger":
            return TaggerObjective(tagger_with_head(encoder, head, self.architecture), stage)
        return RelationObjective(dreeam_with_head(encoder, head, self.architecture), stage)

    def _record(self, folder: Path, documents: dict[str, int], end: Point) -> None:
        is_cuda = self.device.type == "cuda"
        record = {
            "documents": documents,
            "device": torch.cuda.get_device_name(self.device) if is_cuda else "CPU",
            "processes": process_rank()[1],
            "threads": torch.get_num_threads(),
            "end": end,
        }
        with written_whole(folder / RECORD_FILE) as path:
            path.write_text(json.dumps(record), encoding="utf-8")


def write_networks(folder: Path, networks: dict[str, Weights]) -> None:
    for task, weights in networks.items():
        with written_whole(folder / NETWORK_FILES[task]) as path:
            path.write_bytes(save({name: each.contiguous() for name, each in weights.items()}))


def _wait_for_all() -> None:
    if distributed.is_initialized():
        distributed.barrier()
