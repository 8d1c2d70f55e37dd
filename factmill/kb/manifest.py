"""`manifest.json`: the one file whose replacement commits a generation."""

import dataclasses
import json
from dataclasses import dataclass
from typing import Any, Self

from factmill.schemas.errors import FactmillError

FORMAT_VERSION = 1
MANIFEST_FILE = "manifest.json"
GENERATIONS = "generations"
SIDE_LAYERS = ("ids", "reference", "aliases")
"""What the user's other files were imported to. Each is one part, or none."""


@dataclass(frozen=True, kw_only=True)
class Generation:
    """One whole state of the KB. Paths are relative to the KB, so that it can be moved."""

    number: int
    created: str
    settings: dict[str, Any]
    """What `update` carries on with: the model, the reading options, the threshold."""
    tables: dict[str, list[str]]
    """Each published table's Parquet files."""
    layers: dict[str, list[str]]
    """The parts that the tables were derived from, by layer."""
    counts: dict[str, int]
    """Rows in each table, and how many facts came, went or changed."""
    unknown_templates: dict[str, int]
    """The commonest templates that the reader had no rule for, with their uses."""
    reviews: str | None = None
    """A hash of the reviewers' decisions that the tables have taken in."""

    @property
    def files(self) -> set[str]:
        return {name for names in (*self.tables.values(), *self.layers.values()) for name in names}


@dataclass(frozen=True, kw_only=True)
class Manifest:
    inputs: list[str]
    """What `build` was given, so that a rerun can be told from a build of something else."""
    generations: list[Generation]
    """Oldest first. Empty until the first build has finished. Only the last two keep files."""

    @property
    def current(self) -> Generation | None:
        return self.generations[-1] if self.generations else None

    @classmethod
    def from_json(cls, data: bytes) -> Self:
        fields = json.loads(data)
        if (version := fields["factmill_kb_format"]) > FORMAT_VERSION:
            raise FactmillError(f"this KB has format {version}: upgrade factmill to open it")
        generations = [Generation(**generation) for generation in fields["generations"]]
        return cls(inputs=fields["inputs"], generations=generations)

    def to_json(self) -> bytes:
        fields = {"factmill_kb_format": FORMAT_VERSION, **dataclasses.asdict(self)}
        return json.dumps(fields, indent=1).encode()
