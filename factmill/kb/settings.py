"""What a generation was made with, in the form that the manifest keeps."""

import dataclasses
import json
from dataclasses import dataclass
from typing import Any, Self

from factmill.kb.derive import DERIVE_VERSION
from factmill.schemas.model import ModelConfig, check_confidence
from factmill.schemas.relations import RelationSet


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Holds all that the corpus-wide pass needs to know of the model, so it needs no model."""

    model: str
    """A shipped model's name, or a folder."""
    model_config: ModelConfig
    relation_set: RelationSet
    mentions_fingerprint: str
    scores_fingerprint: str
    read_options: dict[str, Any]
    min_confidence: float | None = None
    fusion: bool = False
    derive_version: int = DERIVE_VERSION

    def __post_init__(self) -> None:
        check_confidence(self.min_confidence)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        parsed: dict[str, Any] = {
            "model_config": ModelConfig.from_dict(fields["model_config"]),
            "relation_set": RelationSet.from_dict(fields["relation_set"]),
            "derive_version": DERIVE_VERSION,  # These settings go to this version's pass.
        }
        return cls(**fields | parsed)

    def to_dict(self) -> dict[str, Any]:
        fields = dataclasses.asdict(self) | {"relation_set": self.relation_set.to_dict()}
        return dict(json.loads(json.dumps(fields)))  # As it is read back: lists for tuples.
