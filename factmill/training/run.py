"""A training run: its recipe, its data and its folder."""

import dataclasses
import json
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from factmill.schemas.errors import FactmillError
from factmill.schemas.files import file_digest, written_whole
from factmill.schemas.languages import UNSPACED_LANGUAGES
from factmill.schemas.model import CONFIG_FILE, DEFAULT_MODEL, Architecture, ModelConfig
from factmill.schemas.relations import Relation, RelationSet
from factmill.training.datasets import DataSet, LabelledSet, open_data
from factmill.training.mapping import Relabeller
from factmill.training.recipe import DEV, Recipe, Stage
from factmill.workers.hub import encoder_file
from factmill.workers.model_folder import ModelFolder

WORK_FOLDER = "training"
PLAN_FILE = "plan.json"
_WEIGHTS = "*.safetensors"


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    paths: Mapping[str, Path]
    out: Path

    def __post_init__(self) -> None:
        check_data(self.paths, self.recipe.inputs, self.recipe.used_inputs)

    @property
    def work(self) -> Path:
        return self.out / WORK_FOLDER

    @cached_property
    def dev(self) -> LabelledSet:
        dev = LabelledSet(self.paths[DEV], self._relabeller(DEV))
        if not dev.relations:
            raise FactmillError(f"{self.paths[DEV]} has no labels to calibrate on")
        return dev

    @cached_property
    def data(self) -> dict[str, DataSet]:
        """The inputs that are trained on. Those that are only labelled are streamed."""
        data: dict[str, DataSet] = {}
        for name, stage in self.recipe.stages.items():
            if stage.task != "label":
                data |= {
                    each: open_data(self.paths[each], self._relabeller(each))
                    for each in stage.data
                    if each in self.paths and each not in data
                }
                _check_targets(name, stage, {each: data.get(each) for each in stage.data})
        return data

    @cached_property
    def start(self) -> ModelFolder | None:
        model = self.recipe.model.start_from
        return ModelFolder.find(model) if model else None

    @cached_property
    def co_teachers(self) -> dict[str, ModelFolder]:
        names = (name for stage in self.recipe.stages.values() for name in stage.co_teachers)
        folders = {name: ModelFolder.find(name) for name in names}
        own = self.config.architecture
        for name, folder in folders.items():
            other = folder.config.architecture
            known = {*other.relations, *other.entity_types}
            if strays := {*own.relations, *own.entity_types} - known:
                raise FactmillError(f"the co-teacher {name} does not know {min(strays)}")
        return folders

    @cached_property
    def relation_set(self) -> RelationSet:
        """The recipe's set, or else the data's relations, under their usual names if known."""
        used = set[str]().union(*(each.relations for each in (self.dev, *self.data.values())))
        if name := self.recipe.model.relation_set:
            given = RelationSet.load(name)
            if strays := used - given.labels.keys():
                raise FactmillError(f"the data has the relation {min(strays)}, but {name} has not")
            return given
        model = self.start or ModelFolder.find(DEFAULT_MODEL)
        known = RelationSet.load(model.config.relation_set, model.path)
        return RelationSet(
            relations=tuple(Relation(id=id, label=known.label(id)) for id in sorted(used)),
            entity_types={t: kind for t, kind in known.entity_types.items() if t in self._types},
        )

    @cached_property
    def config(self) -> ModelConfig:
        """The model's config before calibration."""
        settings, start = self.recipe.model, self.start
        classes: dict[str, Any] = {
            "relations": tuple(self.relation_set.labels),
            "entity_types": tuple({**self.relation_set.entity_types, **self._types}),
        }
        if not start:
            shared = {each.name for each in dataclasses.fields(Architecture)} & {*vars(settings)}
            shape = {name: getattr(settings, name) for name in shared}
            if settings.language in UNSPACED_LANGUAGES:
                shape["leading_space"] = "by script"
            architecture = _pinned(Architecture(**shape, **classes), Path())
            return ModelConfig(architecture=architecture, language=settings.language or "en")
        architecture = dataclasses.replace(start.config.architecture, **classes)
        if settings.encoder not in (None, architecture.encoder):
            raise FactmillError(
                f"{settings.start_from} has another encoder: {architecture.encoder}"
            )
        language = settings.language or start.config.language
        return ModelConfig(architecture=_pinned(architecture, start.path), language=language)

    @cached_property
    def plan(self) -> dict[str, Any]:
        """All that decides the result. A run is resumed only if this is unchanged."""
        data = {name: _digest(path) for name, path in self.paths.items()}
        data |= {name: _digest(each.path, _WEIGHTS) for name, each in self.co_teachers.items()}
        start = self.start and _digest(self.start.path, _WEIGHTS)
        fields = dataclasses.asdict(self.recipe)
        fields["model"] |= dataclasses.asdict(self.config.architecture)
        plan: dict[str, Any] = json.loads(json.dumps(fields | {"data": data, "start": start}))
        return plan

    @contextmanager
    def claim_folder(self) -> Iterator[None]:
        """Begin in an empty folder, or go on in this run's own."""
        path, plan = self.work / PLAN_FILE, self.plan
        if not path.exists() and any(each != self.work for each in self.out.glob("*")):
            raise FactmillError(f"{self.out} is not empty: give a new folder")
        self.work.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.work / "lock").acquire(timeout=0)
        except Timeout:
            raise FactmillError(f"another process is training into {self.out}") from None
        with lock:
            if path.exists() and (changed := self._changes(json.loads(path.read_bytes()))):
                raise FactmillError(
                    f"{self.out} holds a run with other settings ({', '.join(changed)} in {path}): "
                    "give another folder"
                )
            with written_whole(path) as partial:
                partial.write_text(json.dumps(plan, indent=1), encoding="utf-8")
            yield

    def _changes(self, stored: dict[str, Any]) -> list[str]:
        """What differs from the stored plan and matters. Stages that have not begun do not."""
        begun = sum((self.work / name).is_dir() for name in stored["stages"])
        count = None if (self.out / CONFIG_FILE).exists() else begun
        old, new = (
            plan | {"stages": [*plan["stages"].items()][:count]} for plan in (stored, self.plan)
        )
        return [part for part in new if begun and old.get(part) != new[part]]

    def _relabeller(self, name: str) -> Relabeller | None:
        mapping, relation_set = self.recipe.mapping, self.recipe.model.relation_set
        if mapping and relation_set and name in mapping.inputs:
            return Relabeller(mapping, RelationSet.load(relation_set))
        return None

    @cached_property
    def _types(self) -> dict[str, None]:
        sets: Iterable[DataSet] = (self.dev, *self.data.values())
        return dict.fromkeys(sorted(set[str]().union(*(each.entity_types for each in sets))))


def check_data(paths: Mapping[str, Path], inputs: Mapping[str, str], used: Container[str]) -> None:
    if strays := paths.keys() - inputs.keys():
        raise FactmillError(f"the recipe takes {', '.join(inputs)}, not '{min(strays)}'")
    if missing := [name for name in inputs if name in used and name not in paths]:
        wanted = "; ".join(f"{name}=PATH ({inputs[name]})" for name in missing)
        raise FactmillError(f"the recipe needs more data: {wanted}")
    if absent := [path for path in paths.values() if not path.exists()]:
        raise FactmillError(f"{absent[0]}: no such file")


def _pinned(architecture: Architecture, folder: Path) -> Architecture:
    """Name the encoder exactly: a folder by its absolute path, and one on the hub by its commit."""
    # The hub's cache keeps each commit's files in a folder named after it.
    found = encoder_file(architecture, folder, "config.json").parent
    if (folder / architecture.encoder).is_dir():
        return dataclasses.replace(architecture, encoder=str(found.resolve()))
    return dataclasses.replace(architecture, revision=found.name)


def _check_targets(name: str, stage: Stage, data: Mapping[str, DataSet | None]) -> None:
    if stage.task != "relations":
        return
    files = {key: each for key, each in data.items() if isinstance(each, LabelledSet)}
    for key, each in files.items():
        if unlabelled := [doc.title for doc in each.documents if doc.labels is None]:
            raise FactmillError(f"stage {name}: {unlabelled[0]!r} in {key} has no labels")
    if len(files) == len(data) and (stage.silver_evidence_weight or stage.distillation_weight):
        raise FactmillError(
            f"stage {name} learns from a teacher: give it a folder of silver labels"
        )


def _digest(path: Path, pattern: str = "*.parquet") -> str:
    return file_digest(*(sorted(path.glob(pattern)) if path.is_dir() else [path]))
