"""Recipes: TOML files that say what to train, on what, and how. docs/training.md is the format."""

import dataclasses
import tomllib
import types
import typing
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from factmill.schemas.errors import FactmillError
from factmill.training.mapping import LabelMapping

SHIPPED_RECIPES = Path(__file__).parent / "recipes"
DEV = "dev"
"""The input that calibration and thresholds are fitted on."""
SERIES = "models"
"""The table of a recipe that trains several models."""


@dataclass(frozen=True, kw_only=True)
class Stage:
    task: Literal["tagger", "relations", "label"]
    data: dict[str, int]
    """Inputs, or earlier `label` stages, each with how often an epoch goes through it."""
    incomplete: tuple[str, ...] = ()
    """Those of `data` that miss many true triples."""
    co_teachers: dict[str, float] = field(default_factory=dict)
    """For a `label` stage: other models, each with its weight beside the 1 of this one."""
    restart: bool = False
    """Drop what earlier stages taught this network, as a student does."""
    branch: bool = False
    """Start where the stage before started, with the next seed, and average the two's weights."""
    epochs: float = 1.0
    batch_size: int = 4
    lora_rank: int = 32
    """0 fine-tunes the whole encoder."""
    encoder_rate: float = 3e-4
    head_rate: float = 3e-4
    warmup: float = 0.06
    weight_decay: float = 0.01
    betas: tuple[float, ...] = (0.9, 0.98)
    gradient_norm: float = 1.0
    embedding_dropout: float = 0.1
    layer_dropout: float = 0.1
    masking: float = 0.0
    """The share of a text's pieces that the relation model does not get to see."""
    loss: Literal["binary", "adaptive"] = "binary"
    soft_labels: bool = False
    """Add the teacher's probabilities to a document's own labels."""
    evidence_weight: float = 0.1
    silver_evidence_weight: float = 0.0
    distillation_weight: float = 0.0
    temperature: float = 0.0
    """Distil the teacher's margins, softened so. 0 distils its logits, by squared error."""
    coreference_weight: float = 0.5

    def __post_init__(self) -> None:
        if min(self.epochs, self.batch_size, sum(self.data.values())) <= 0:
            raise ValueError("epochs, batch_size and data must each be more than 0")
        shares = self.warmup, self.embedding_dropout, self.layer_dropout, self.masking, *self.betas
        if max(shares) >= 1:
            raise ValueError("warmup, dropout, masking and betas must be less than 1")
        if len(self.betas) != 2:
            raise ValueError("betas must be two numbers")
        if self.co_teachers and self.task != "label":
            raise ValueError("only a label stage has co_teachers")
        if strays := set(self.incomplete) - set(self.data):
            raise ValueError(f"'{min(strays)}' is in incomplete but not in data")


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    start_from: str | None = None
    """A model to go on from. It then decides the encoder and the shape of the heads."""
    encoder: str | None = None
    revision: str | None = None
    language: str | None = None
    """By default, that of `start_from`, or else English."""
    relation_set: str | None = None
    """A shipped set's name, or a file. By default, the relations that the data has."""
    head_width: int = 384
    group_size: int = 32
    pooled_layers: int = 3
    typed_mentions: bool = True
    long_input: Literal["squeeze", "windows"] = "squeeze"
    max_relations_per_pair: int | None = None
    evidence_threshold: float = 0.2

    def __post_init__(self) -> None:
        if not (self.start_from or self.encoder):
            raise ValueError("give an encoder, or start_from")
        if not self.group_size or self.head_width % self.group_size:
            raise ValueError("head_width must be a multiple of group_size")
        if not 0 < self.evidence_threshold < 1:
            raise ValueError("evidence_threshold must lie between 0 and 1")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    description: str = ""
    seed: int = 0
    model: ModelSettings
    inputs: dict[str, str] = field(default_factory=dict)
    """What each data set is, by the name under which its path is given."""
    mapping: LabelMapping | None = None
    stages: dict[str, Stage]

    def __post_init__(self) -> None:
        if self.mapping and not self.model.relation_set:
            raise ValueError("a mapping needs model.relation_set to map onto")
        if self.mapping and (unknown := set(self.mapping.inputs) - self.inputs.keys()):
            raise ValueError(f"'{min(unknown)}' is in mapping.inputs but not in inputs")
        known, has_relations = set(self.inputs) - {DEV}, self.model.start_from is not None
        stages = list(self.stages.values())
        for before, stage in zip([None, *stages], stages, strict=False):
            if stage.branch and not (before and _can_branch(before, stage)):
                raise ValueError(
                    "a branch must follow a stage that trains the same network at the same "
                    "lora_rank, and is no branch itself"
                )
        for name, stage in self.stages.items():
            if not name.replace("-", "_").isidentifier():
                raise ValueError(f"the stage name '{name}' must be one word")
            if strays := set(stage.data) - known:
                raise ValueError(f"stage {name} cannot train on '{min(strays)}'")
            if stage.task == "label":
                if not has_relations or name in self.inputs:
                    raise ValueError(f"stage {name} needs a teacher, and a name that no input has")
                known.add(name)
            has_relations |= stage.task == "relations"
        if not has_relations:
            raise ValueError("a model needs a stage for relations, or start_from")
        if DEV not in self.inputs:
            raise ValueError(f"inputs must have '{DEV}'")

    @property
    def used_inputs(self) -> set[str]:
        used = {DEV, *(name for stage in self.stages.values() for name in stage.data)}
        return used & self.inputs.keys()

    @classmethod
    def of(cls, fields: dict[str, Any], name: str) -> Self:
        defaults, stages = fields.pop("defaults", {}), fields.get("stages")
        if isinstance(stages, dict):
            fields["stages"] = {name: _merged(defaults, stage) for name, stage in stages.items()}
        try:
            return typing.cast(Self, _checked(fields, cls, ""))
        except ValueError as error:
            raise FactmillError(f"recipe {name}: {error}") from error


def _can_branch(before: Stage, stage: Stage) -> bool:
    is_alike = (before.task, before.lora_rank) == (stage.task, stage.lora_rank)
    return is_alike and stage.task != "label" and not before.branch


def read_recipe(recipe: str | Path, settings: Mapping[str, object] | None) -> dict[str, Any]:
    """A shipped recipe or a file, with `settings` such as {"stages.tagger.epochs": 2}."""
    fields = _read(recipe, Path())
    for key, value in (settings or {}).items():
        for part in reversed(key.split(".")[1:]):
            value = {part: value}
        fields = _merged(fields, {key.partition(".")[0]: value})
    return fields


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in SHIPPED_RECIPES.glob("*.toml"))


def _read(recipe: str | Path, folder: Path, extending: tuple[Path, ...] = ()) -> dict[str, Any]:
    path = SHIPPED_RECIPES / f"{recipe}.toml" if recipe in shipped_recipes() else folder / recipe
    if not path.is_file():
        raise FactmillError(f"no recipe '{recipe}': give a file, or {', '.join(shipped_recipes())}")
    if path.resolve() in extending:
        raise FactmillError(f"recipe {recipe} extends itself")
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise FactmillError(f"recipe {recipe}: {error}") from error

    def extended(table: Any) -> Any:
        if not (isinstance(table, dict) and "extends" in table):
            return table
        base = _read(str(table.pop("extends")), path.parent, (*extending, path.resolve()))
        return _merged(base, table)

    if isinstance(models := fields.get(SERIES), dict):
        fields[SERIES] = {name: extended(table) for name, table in models.items()}
    return dict(extended(fields))


def _merged(base: Any, changes: Any) -> Any:
    """Tables merge key by key, and `false` removes a table, a string or a number."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    merged = base | {key: _merged(base.get(key), value) for key, value in changes.items()}
    removed = {key for key in base if merged[key] is False and not isinstance(base[key], bool)}
    return {key: value for key, value in merged.items() if key not in removed}


def _checked(value: Any, kind: Any, where: str) -> Any:
    """Turn decoded TOML into the annotated type, or say where it does not fit."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is types.UnionType:
        return _checked(value, arguments[0], where)
    if origin is Literal:
        if value not in arguments:
            raise ValueError(f"{where} must be {' or '.join(arguments)}, not {value!r}")
        return value
    if origin is tuple and isinstance(value, list | tuple):
        return tuple(_checked(item, arguments[0], where) for item in value)
    if origin is dict and isinstance(value, dict):
        return {key: _checked(item, arguments[1], f"{where}.{key}") for key, item in value.items()}
    if dataclasses.is_dataclass(kind) and isinstance(value, dict):
        return _record(value, kind, where)
    if type(value) is kind or (kind is float and type(value) is int):
        if kind in (int, float) and not value >= 0:
            raise ValueError(f"{where} must be 0 or more")
        return kind(value)
    expected = {bool: "true or false", int: "a whole number", float: "a number", str: "a string"}
    wanted = expected.get(kind, "a list" if origin is tuple else "a table")
    raise ValueError(f"{where} must be {wanted}, not {value!r}")


def _record(table: dict[str, Any], kind: Any, where: str) -> Any:
    prefix = where and f"{where}."
    fields = {each.name: each for each in dataclasses.fields(kind)}
    if strays := table.keys() - fields.keys():
        raise ValueError(f"there is no setting {prefix}{min(strays)}")
    for name, each in fields.items():
        if name not in table and each.default is each.default_factory is dataclasses.MISSING:
            raise ValueError(f"{prefix}{name} is missing")
    values = {key: _checked(value, fields[key].type, prefix + key) for key, value in table.items()}
    try:
        return kind(**values)
    except ValueError as error:
        raise ValueError(f"{where and f'{where}: '}{error}") from error
