"""The one writer of a KB: it holds the lock, commits generations and collects what is unused."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager

from factmill.kb.database import publish
from factmill.kb.layers import LAYERS
from factmill.kb.manifest import GENERATIONS, MANIFEST_FILE, Generation, Manifest
from factmill.kb.storage import WORK, Storage
from factmill.kb.store import read_manifest
from factmill.schemas.errors import FactmillError

_GENERATIONS_WITH_FILES = 2


class Writer:
    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self._stored = storage.read(MANIFEST_FILE)
        if self._stored is None:
            self._replace_manifest(Manifest(inputs=[], generations=[]))
        self.manifest = read_manifest(storage)

    def commit(self, generation: Generation, inputs: list[str] | None = None) -> None:
        """Make a generation the current one. `finish` must follow."""
        generations = [*self.manifest.generations, generation]
        history = [
            dataclasses.replace(
                old,
                settings={"model": old.settings["model"]},
                tables={},
                layers={},
                unknown_templates={},
            )
            for old in generations[:-_GENERATIONS_WITH_FILES]
        ]
        self._replace_manifest(
            Manifest(
                inputs=inputs or self.manifest.inputs,
                generations=history + generations[-_GENERATIONS_WITH_FILES:],
            )
        )

    def finish(self) -> None:
        """Delete what no generation needs, and bring `kb.duckdb` up to date."""
        self._collect(GENERATIONS, LAYERS)
        self.storage.clear(WORK)
        if self.manifest.current:
            publish(self.storage, self.manifest.current)

    def amend(self, generation: Generation) -> None:
        """Put a generation in the current one's place. An unfinished update's parts stay."""
        generations = [*self.manifest.generations[:-1], generation]
        self._replace_manifest(dataclasses.replace(self.manifest, generations=generations))
        publish(self.storage, generation)
        self._collect(GENERATIONS)

    def roll_back(self) -> Generation:
        """Drop the current generation. What the models wrote for it stays for the next update."""
        kept = self.manifest.generations[:-1]
        if not kept or not kept[-1].tables:
            raise FactmillError(
                f"{self.storage.location} has nothing to go back to: "
                "only the last update can be undone"
            )
        self._replace_manifest(dataclasses.replace(self.manifest, generations=kept))
        publish(self.storage, kept[-1])
        self._collect(GENERATIONS)
        return kept[-1]

    def _collect(self, *folders: str) -> None:
        needed = {name for generation in self.manifest.generations for name in generation.files}
        for folder in folders:
            self.storage.delete(self.storage.sizes(folder).keys() - needed)

    def _replace_manifest(self, manifest: Manifest) -> None:
        content = manifest.to_json()
        self.storage.replace(MANIFEST_FILE, content, expected=self._stored)
        self.manifest, self._stored = manifest, content


@contextmanager
def open_writer(storage: Storage, *, create: bool = False) -> Iterator[Writer]:
    if not (create and storage.is_unused()):
        if create and not storage.exists(MANIFEST_FILE):
            raise FactmillError(
                f"{storage.location} exists and is not a KB: name a new or empty folder"
            )
        read_manifest(storage)  # Before the lock, which would leave a file in a stranger's folder.
    with storage.lock():
        yield Writer(storage)
