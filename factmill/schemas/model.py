"""The model folder: its files, and what its `config.json` says. docs/models.md is the format."""

import dataclasses
import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from factmill.schemas.errors import FactmillError

FORMAT_VERSION = 1
SHIPPED_MODELS = Path(__file__).parent.parent / "models"
DEFAULT_MODEL = "base"
MODELS_BY_LANGUAGE = {"en": DEFAULT_MODEL, "ja": "ja"}

CONFIG_FILE = "config.json"
CARD_FILE = "README.md"
TAGGER_FILE = "tagger.safetensors"
RELATIONS_FILE = "relations.safetensors"


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """Turns a margin m into a probability, `sigmoid(a·m + b + c·softplus(m − d))`."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 0.0
    threshold: float = 0.0
    """The least margin that is accepted by default."""

    def probability(self, margin: float) -> float:
        excess = margin - self.d
        softplus = max(excess, 0) + math.log1p(math.exp(-abs(excess)))
        return (1 + math.tanh((self.a * margin + self.b + self.c * softplus) / 2)) / 2


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """Everything besides the weights that decides what the networks compute."""

    encoder: str
    """A name on the Hugging Face hub, or a folder, which may be relative to the model's."""
    revision: str | None = None
    entity_types: tuple[str, ...]
    relations: tuple[str, ...]
    """Relation ids, in the order of the logits after the threshold's."""
    lora_scale: float = 2.0
    group_size: int = 32
    pooled_layers: int = 3
    """How many of the last layers are averaged: 3 in DREEAM, 1 in ATLOP."""
    typed_mentions: bool = True
    """Whether a mention's entity type enters the relation model as a token type."""
    leading_space: bool | Literal["by script"] = True
    """Whether words are tokenised as in mid-sentence, which matters to byte-level tokenisers.

    "by script" leaves the space out in scripts that are written without spaces.
    """
    unknown_for_empty: bool = True
    """Whether a word with no pieces becomes the unknown token, rather than nothing."""
    long_input: Literal["squeeze", "windows"] = "squeeze"
    max_relations_per_pair: int | None = None
    evidence_threshold: float = 0.2
    """A sentence is evidence if it holds more of the pair's token importance than this."""
    margin_floor: float = -3.0
    """Candidates down to this margin are stored, so that a lower threshold needs no model."""


@dataclass(frozen=True, kw_only=True)
class ModelConfig:
    architecture: Architecture
    language: str = "en"
    relation_set: str = "docred"
    """A shipped relation set's name, or a file in the model's folder."""
    given_entities: Calibration = Calibration()
    predicted_entities: Calibration = Calibration()

    def calibration(self, *, has_annotation: bool) -> Calibration:
        return self.given_entities if has_annotation else self.predicted_entities

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        architecture: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in fields["architecture"].items()
        }
        return cls(
            architecture=Architecture(**architecture),
            language=fields["language"],
            relation_set=fields["relation_set"],
            given_entities=Calibration(**fields["given_entities"]),
            predicted_entities=Calibration(**fields["predicted_entities"]),
        )

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / CONFIG_FILE
        try:
            fields = json.loads(path.read_bytes())
            if (version := fields["format_version"]) > FORMAT_VERSION:
                raise FactmillError(f"{folder} has model format {version}: upgrade factmill")
            return cls.from_dict(fields)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise FactmillError(f"{path} is not a factmill model's config: {error!r}") from error

    def write(self, folder: Path) -> None:
        fields = {"format_version": FORMAT_VERSION, **dataclasses.asdict(self)}
        (folder / CONFIG_FILE).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")


def check_confidence(least: float | None) -> None:
    if least is not None and not 0 <= least <= 1:
        raise FactmillError(f"a confidence lies between 0 and 1, so {least} is none")


def find_model(model: str | Path) -> Path:
    """The folder of a shipped model's name, or of a path."""
    shipped = sorted(path.parent.name for path in SHIPPED_MODELS.glob(f"*/{CONFIG_FILE}"))
    if model in shipped:
        return SHIPPED_MODELS / model
    if not Path(model).is_dir():
        raise FactmillError(f"no model '{model}': give a model's folder, or {' or '.join(shipped)}")
    return Path(model).resolve()
