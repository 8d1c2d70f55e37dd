"""A KB at a glance, from its manifest alone, so that its size does not matter."""

import os
from typing import Any

from factmill.kb.manifest import SIDE_LAYERS
from factmill.kb.storage import open_storage
from factmill.kb.store import current_generation, read_manifest

_COUNTS = ("documents", "entities", "facts", "conflicts", "skipped")
_CHANGES = ("facts_added", "facts_changed", "facts_removed")


def status(kb: str | os.PathLike[str]) -> dict[str, Any]:
    """Sizes, settings, generations, and the commonest templates that the reader did not know."""
    storage = open_storage(kb)
    manifest, current = read_manifest(storage), current_generation(storage)
    return {
        "location": storage.location,
        "inputs": manifest.inputs,
        "generation": current.number,
        "model": current.settings["model"],
        "sections": current.settings["read_options"]["sections"],
        "min_confidence": current.settings["min_confidence"],
        **{name: name in current.layers for name in SIDE_LAYERS},
        **{name: current.counts[name] for name in _COUNTS},
        "unknown_templates": current.unknown_templates,
        "generations": [
            {"generation": each.number, "created": each.created, "model": each.settings["model"]}
            | {name: each.counts[name] for name in ("documents", "facts", *_CHANGES)}
            for each in manifest.generations
        ],
    }
