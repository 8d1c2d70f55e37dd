"""Relation sets: what relations are called, and which facts cannot both hold.

docs/resolution.md is the format. Only ids and labels are required.
"""

import dataclasses
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from factmill.schemas.errors import FactmillError

SHIPPED_SETS = Path(__file__).parent / "relation_sets"
KINDS = ("person", "place", "organization", "date", "number", "other")
DEMONYM_SENSES = ("country", "language", "people")


@dataclass(frozen=True, kw_only=True)
class Relation:
    id: str
    label: str
    subject_types: tuple[str, ...] = ()
    """The entity types that may be the subject. Empty allows all."""
    object_types: tuple[str, ...] = ()
    single_valued: bool = False
    symmetric: bool = False
    inverse: tuple[str, ...] = ()
    """Relations that then hold from the object to the subject. It need not be mutual."""
    acyclic: bool = False
    excludes: tuple[str, ...] = ()
    """Relations that cannot hold from the same subject to the same object."""
    before: tuple[str, ...] = ()
    """Relations whose date, for the same subject, cannot be earlier than this one's."""
    lies_in: bool = False
    """The subject lies in the object, so that both can be one person's place of birth."""
    identifies: bool = False
    """The object is a date whose year tells namesakes apart."""
    demonym: str | None = None
    """What an object such as "French" stands for: one of `DEMONYM_SENSES`."""


@dataclass(frozen=True, kw_only=True)
class RelationSet:
    relations: tuple[Relation, ...]
    entity_types: Mapping[str, str] = field(default_factory=dict)
    """Which of `KINDS` each of the model's entity types is. Types not named are "other"."""

    def __post_init__(self) -> None:
        ids = Counter(relation.id for relation in self.relations)
        for relation in self.relations:
            if ids[relation.id] > 1:
                raise ValueError(f"{relation.id} is listed twice")
            for other in (*relation.inverse, *relation.excludes, *relation.before):
                if other not in ids:
                    raise ValueError(f"{relation.id} names {other}, which is not in the set")
            if relation.demonym not in (None, *DEMONYM_SENSES):
                raise ValueError(f"{relation.id}: demonym is one of {', '.join(DEMONYM_SENSES)}")
        for name, kind in self.entity_types.items():
            if kind not in KINDS:
                raise ValueError(f"entity type {name} is '{kind}', not one of {', '.join(KINDS)}")

    @cached_property
    def labels(self) -> dict[str, str]:
        return {relation.id: relation.label for relation in self.relations}

    def label(self, relation_id: str) -> str:
        """A relation that the set does not list goes by its id."""
        return self.labels.get(relation_id, relation_id)

    @classmethod
    def load(cls, name: str, model_folder: Path | None = None) -> Self:
        """A file in the model's folder, or a shipped set."""
        shipped = {path.stem: path for path in sorted(SHIPPED_SETS.glob("*.json"))}
        path = shipped.get(name) or (model_folder or Path()) / name
        if not path.is_file():
            raise FactmillError(f"no relation set {path}: give a file, or {' or '.join(shipped)}")
        try:
            return cls.from_dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise FactmillError(f"{path} is not a relation set: {error}") from error

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        """The form of `to_dict`, or labels by id as in DocRED's `rel_info.json`."""
        if not isinstance(fields, Mapping):
            raise TypeError("it must be a JSON object")
        if "relations" not in fields:
            fields = {"relations": [{"id": id, "label": label} for id, label in fields.items()]}
        return cls(**{**fields, "relations": tuple(map(_relation, fields["relations"]))})

    def to_dict(self) -> dict[str, Any]:
        relations = [
            {
                name: list(value) if isinstance(value, tuple) else value
                for name, value in dataclasses.asdict(relation).items()
                if value or name == "label"
            }
            for relation in self.relations
        ]
        return {"entity_types": dict(self.entity_types), "relations": relations}


def _relation(fields: Mapping[str, Any]) -> Relation:
    defaults = {each.name: each.default for each in dataclasses.fields(Relation)}
    values: dict[str, Any] = dict(fields)
    for name, value in values.items():
        if name not in defaults:
            raise ValueError(f"relation {values.get('id')} has the unknown key '{name}'")
        expected = {tuple: list, bool: bool}.get(type(defaults[name]), str)
        if not isinstance(value, expected):
            raise TypeError(f"'{name}' of relation {values.get('id')} is no {expected.__name__}")
        if isinstance(value, list):
            values[name] = tuple(value)
    return Relation(**values)
