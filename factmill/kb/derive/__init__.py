"""The corpus-wide pass: from what the models wrote for each document to the published tables."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from factmill.kb.derive.imports.aliases import import_aliases
    from factmill.kb.derive.imports.ids import import_ids
    from factmill.kb.derive.imports.reference import import_reference
    from factmill.kb.derive.run import derive_tables
    from factmill.kb.derive.settings import DeriveSettings

DERIVE_VERSION = 1
"""Raise it when the same stored parts and settings would give other tables."""

__all__ = [
    "DERIVE_VERSION",
    "DeriveSettings",
    "derive_tables",
    "import_aliases",
    "import_ids",
    "import_reference",
]

# Imported on first use, so that a query, which needs only `tables`, does not wait for Arrow.
_HOMES = {
    "DeriveSettings": "settings",
    "derive_tables": "run",
    "import_aliases": "imports.aliases",
    "import_ids": "imports.ids",
    "import_reference": "imports.reference",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
