"""How inputs are read. The options are stored in the manifest, so they are plain data."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from factmill.schemas.errors import FactmillError
from factmill.workers.wikitext import TemplateRules, parse_template_rules


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    sections: Literal["lead", "all"] = "lead"
    """How much of a dump's articles is read. Other inputs are read whole."""
    text_column: str | None = None
    id_column: str | None = None
    title_column: str | None = None
    templates: TemplateRules = field(default_factory=dict)
    """Rules that go before the shipped ones, as `read_template_rules` gives them."""

    def __post_init__(self) -> None:
        if self.sections not in ("lead", "all"):
            raise FactmillError(f"sections must be 'lead' or 'all', not {self.sections!r}")


def read_template_rules(path: str | os.PathLike[str]) -> TemplateRules:
    """Read a TOML file with a `drop` list and a `[render]` table. docs/inputs.md is the format."""
    try:
        table = tomllib.loads(Path(path).expanduser().read_text("utf-8-sig"))
        if stray := sorted(table.keys() - {"drop", "render"}):
            raise ValueError(f"'{stray[0]}' belongs in the 'drop' list or under [render]")
        return parse_template_rules(table)
    except (OSError, ValueError) as error:
        raise FactmillError(f"cannot use the template rules in {path}: {error}") from error
