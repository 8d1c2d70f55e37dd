"""What the reader knows of one language's wikis. It is all data, from languages/*.toml."""

import fnmatch
import functools
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from factmill.workers.marked_text import HOLE
from factmill.workers.wikitext.patterns import check_pattern

TemplateRules = dict[str, list[str]]
"""Each template's patterns, by its lower-case name. A template with none is dropped."""

_TABLES = Path(__file__).parent / "languages"
_NAME_PREFIX = re.compile(r"^(?:(?:safe)?subst:|template:|msg:)+ ?")
_CACHED_NAMES = 50_000


@functools.lru_cache(_CACHED_NAMES)
def template_name(written: str) -> str:
    """The name that rules know a template by. A parser function's ends with its colon."""
    name = _NAME_PREFIX.sub(
        "", " ".join(written.replace(HOLE, "").replace("_", " ").split()).lower()
    )
    function, colon, _ = name.partition(":")
    return (function + colon if " " not in function else name)[:100]


def parse_template_rules(table: Mapping[str, Any]) -> TemplateRules:
    """Read a table's `drop` list and `render` section. Raises ValueError for a faulty rule."""
    drop, render = table.get("drop", []), table.get("render", {})
    if not isinstance(drop, list) or not all(isinstance(names, str) for names in drop):
        raise ValueError("'drop' must be a list of template names")
    if not isinstance(render, dict):
        raise ValueError("'render' must be a table of template names and patterns")
    rules: TemplateRules = {}
    for names, rule in {**{names: [] for names in drop}, **render}.items():
        patterns = rule if isinstance(rule, list) else [rule]
        for pattern in patterns:
            check_pattern(names, pattern)
        rules |= {template_name(name): patterns for name in names.split("|")}
    return rules


class Language:
    """A language's table laid over the English one, whose templates most wikis have copied."""

    def __init__(self, code: str | None, extra_rules: TemplateRules) -> None:
        tables = [_table("en"), _table(code)]
        settings = tables[0] | tables[1]
        self.words: dict[str, Any] = tables[0]["words"] | settings["words"]
        self.interwiki = frozenset(settings["interwiki"].split())
        self.languages = frozenset(settings["languages"].split())
        self.appendices = frozenset(
            name for table in tables for name in table.get("appendices", [])
        )
        self.disambiguation = [name for table in tables for name in table.get("disambiguation", [])]
        self._layers = [_Rules(extra_rules), _shipped_rules(code), _shipped_rules("en")]
        self.rule = functools.lru_cache(_CACHED_NAMES)(self._rule)

    def _rule(self, written_name: str) -> list[str] | None:
        name = template_name(written_name)
        found = (layer.find(name) for layer in self._layers)
        return next((patterns for patterns in found if patterns is not None), None)


class _Rules:
    def __init__(self, rules: TemplateRules) -> None:
        self._rules = rules
        self._wildcards = sorted((name for name in rules if "*" in name), key=len, reverse=True)
        groups = (
            f"(?P<rule{n}>{fnmatch.translate(name)})" for n, name in enumerate(self._wildcards)
        )
        self._any_wildcard = re.compile("|".join(groups) or "(?!)")

    def find(self, name: str) -> list[str] | None:
        """The rule of that very name, else of the longest wildcard that fits."""
        if name not in self._rules and (match := self._any_wildcard.match(name)):
            name = self._wildcards[int(str(match.lastgroup).removeprefix("rule"))]
        return self._rules.get(name)


@functools.cache
def _table(code: str | None) -> dict[str, Any]:
    paths = (path for path in _TABLES.glob("*.toml") if path.stem == code)
    return next((tomllib.loads(path.read_text("utf-8")) for path in paths), {})


@functools.cache
def _shipped_rules(code: str | None) -> _Rules:
    return _Rules(parse_template_rules(_table(code)))
