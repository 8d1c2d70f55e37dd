"""What a BRAT folder lets people annotate, and its configuration files."""

import json
import re
from collections.abc import Iterable, Mapping
from itertools import cycle
from pathlib import Path
from typing import Self

from factmill.schemas.errors import FactmillError
from factmill.schemas.relations import RelationSet
from factmill.training.annotation.inverses import Inverses

RELATIONS_FILE = "relations.json"
SAME_ENTITY = "Equiv"
_TYPES_FILE = "annotation.conf"
_COLOURS = ("#ffccaa", "#8fb2ff", "#95dfff", "#b6e6a0", "#ffe680", "#e0c4ff", "#ffb3c6", "#d9d9d9")
# Evidence is given by line number, so BRAT must not find sentences of its own.
_TOOLS = """[options]
Tokens\ttokenizer:whitespace
Sentences\tsplitter:newline
Validation\tvalidate:none
"""


class Scheme:
    """BRAT's types are ASCII words in one name space, so each of our ids has a name there."""

    def __init__(self, relation_set: RelationSet) -> None:
        self.relation_set = relation_set
        self.inverses = Inverses(relation_set)
        taken = {SAME_ENTITY, "SEPARATOR", "SPAN_DEFAULT", "ARC_DEFAULT"}
        self.relation_names = _brat_names(relation_set.labels, taken)
        self.type_names = _brat_names(relation_set.entity_types, taken)
        self._relations = _spellings(relation_set.labels, self.relation_names)
        self._types = _spellings(self.type_names)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """From the folder or, as BRAT does, the nearest one above it."""
        for home in (folder.resolve(), *folder.resolve().parents):
            if (home / RELATIONS_FILE).is_file() and (home / _TYPES_FILE).is_file():
                scheme = cls(RelationSet.load(RELATIONS_FILE, home))
                scheme._add_declared(read_text(home / _TYPES_FILE))
                return scheme
        raise FactmillError(
            f"{folder} lacks the {RELATIONS_FILE} and {_TYPES_FILE} that `review export` wrote"
        )

    def relation(self, name: str) -> str:
        return _look_up(name, self._relations, "a relation")

    def entity_type(self, name: str) -> str:
        return _look_up(name, self._types, "an entity type")

    def write(self, folder: Path) -> None:
        for name, text in {
            RELATIONS_FILE: json.dumps(self.relation_set.to_dict(), indent=1, ensure_ascii=False),
            _TYPES_FILE: self._types_conf(),
            "visual.conf": self._visual_conf(),
            "tools.conf": _TOOLS,
        }.items():
            (folder / name).write_bytes(text.encode())

    def _types_conf(self) -> str:
        any_pair = "Arg1:<ENTITY>, Arg2:<ENTITY>"
        by_label = sorted(self.relation_names, key=self.relation_set.label)
        return _sections(
            entities=self.type_names.values(),
            relations=[
                f"<OVERLAP>\t{any_pair}, <OVL-TYPE>:<ANY>",
                f"{SAME_ENTITY}\t{any_pair}, <REL-TYPE>:symmetric-transitive",
                *(f"{self.relation_names[id]}\t{any_pair}" for id in by_label),
            ],
            events=[],
            attributes=[],
        )

    def _visual_conf(self) -> str:
        labels = {name: self.relation_set.label(id) for id, name in self.relation_names.items()}
        labels |= {name: id for id, name in self.type_names.items()}
        plain = {name: " ".join(label.replace("|", "/").split()) for name, label in labels.items()}
        coloured = zip(self.type_names.values(), cycle(_COLOURS))
        return _sections(
            labels=[
                f"{SAME_ENTITY} | same entity | =",
                *(f"{name} | {label or name} | {name}" for name, label in plain.items()),
            ],
            drawing=[
                "SPAN_DEFAULT\tfgColor:black, bgColor:lightgreen, borderColor:darken",
                "ARC_DEFAULT\tcolor:black, arrowHead:triangle-5",
                f"{SAME_ENTITY}\tcolor:#999999, dashArray:3-3, arrowHead:none",
                *(f"{name}\tbgColor:{colour}" for name, colour in coloured),
            ],
        )

    def _add_declared(self, configuration: str) -> None:
        """People may add types of their own to the configuration."""
        for section, known in [("entities", self._types), ("relations", self._relations)]:
            body = configuration.partition(f"[{section}]")[2].partition("\n[")[0]
            for name in re.findall(r"^[ \t]*(\w[\w-]*)", body, re.M):
                if name != SAME_ENTITY:
                    known.setdefault(name, name)


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError as error:
        raise FactmillError(f"{path}: no such file") from error
    except UnicodeDecodeError as error:
        raise FactmillError(f"{path} is not UTF-8 text: save it as UTF-8") from error


def _brat_names(ids: Iterable[str], taken: set[str]) -> dict[str, str]:
    names = {}
    for id in ids:
        name = stem = re.sub(r"[^A-Za-z0-9_-]+", "_", id).strip("_-") or "type"
        repeats = 1
        while name in taken:
            name = f"{stem}_{(repeats := repeats + 1)}"
        names[id] = name
        taken.add(name)
    return names


def _spellings(*namings: Mapping[str, str]) -> dict[str, str]:
    """Ids by what people may type for them. A later naming goes before an earlier one."""
    exact = {name: id for naming in namings for id, name in naming.items()}
    return {"_".join(name.lower().split()): id for name, id in exact.items()} | exact


def _look_up(name: str, spellings: Mapping[str, str], what: str) -> str:
    if (id := spellings.get(name, spellings.get(name.lower()))) is None:
        raise FactmillError(f"{name!r} is not {what}: mend it, or add it to {_TYPES_FILE}")
    return id


def _sections(**sections: Iterable[str]) -> str:
    return "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())
