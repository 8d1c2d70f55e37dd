"""Building, updating and rolling back a KB."""

import dataclasses
import hashlib
import os
from collections.abc import Sequence
from typing import Any, Literal

from factmill.kb import derive
from factmill.kb.generations import SIDE_LAYERS
from factmill.kb.layers import LAYERS
from factmill.kb.manifest import Generation
from factmill.kb.review.applying import take_in_decisions
from factmill.kb.settings import Settings
from factmill.kb.storage import Storage, move_into, open_storage
from factmill.kb.store import current_generation
from factmill.kb.writer import open_writer
from factmill.pipeline.progress import Progress
from factmill.pipeline.run import Hardware, Report, Run
from factmill.pipeline.sources import ReadOptions, open_sources, read_template_rules
from factmill.pipeline.sources.protocols import Source
from factmill.schemas.errors import FactmillError
from factmill.schemas.model import DEFAULT_MODEL
from factmill.schemas.relations import RelationSet
from factmill.workers.model_folder import ModelFolder

Location = str | os.PathLike[str]


def build(
    inputs: Any,
    out: Location,
    *,
    model: Location = DEFAULT_MODEL,
    sections: Literal["lead", "all"] = "lead",
    text_column: str | None = None,
    id_column: str | None = None,
    title_column: str | None = None,
    templates: Location | None = None,
    ids: Location | None = None,
    reference: Location | None = None,
    aliases: Location | None = None,
    min_confidence: float | None = None,
    address: str | None = None,
    device: str = "auto",
    workers: int | None = None,
    progress: bool = True,
) -> Report:
    """Build a KB from paths, globs or URLs, from an Arrow table, or from texts or dicts.

    The same call resumes a build that was interrupted. docs/commands.md explains the options.
    """
    hardware = Hardware(address=address, device=device, workers=workers)
    options = _read_options(
        ReadOptions(), sections, text_column, id_column, title_column, templates
    )
    settings = _settings(model, options, min_confidence)
    sources = _open_sources(inputs, options, settings)
    with open_writer(open_storage(out), create=True) as writer:
        built_from = writer.manifest.inputs
        if built_from and {*built_from} != {source.location for source in sources}:
            raise FactmillError(
                f"{writer.storage.location} was built from other inputs ({built_from[0]}): "
                "use `update` to add to it, or name a new folder"
            )
        shown = Progress(progress)
        side_parts = _import(writer.storage, shown, ids=ids, reference=reference, aliases=aliases)
        return Run(writer, settings, hardware, shown)(sources, side_parts, absent="refuse")


def update(
    kb: Location,
    inputs: Any = None,
    *,
    prune: bool = False,
    dry_run: bool = False,
    model: Location | None = None,
    sections: Literal["lead", "all"] | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    title_column: str | None = None,
    templates: Location | None = None,
    ids: Location | None = None,
    reference: Location | None = None,
    aliases: Location | None = None,
    min_confidence: float | None = None,
    address: str | None = None,
    device: str = "auto",
    workers: int | None = None,
    progress: bool = True,
) -> Report:
    """Add new documents and redo changed ones. Settings that are not given stay as they are.

    With `prune`, the input is the whole corpus, and documents that it lacks are removed.
    """
    hardware = Hardware(address=address, device=device, workers=workers)
    if prune and inputs is None:
        raise FactmillError("--prune needs the whole corpus as input")
    with open_writer(open_storage(kb)) as writer:
        current = current_generation(writer.storage)
        stored = Settings.from_dict(current.settings)
        before = ReadOptions(**stored.read_options)
        options = _read_options(before, sections, text_column, id_column, title_column, templates)
        if not prune and (options.sections != before.sections or templates):
            raise FactmillError(
                "other sections or templates change every page: give the whole corpus, with --prune"
            )
        if min_confidence is None:
            min_confidence = stored.min_confidence
        if model is None and inputs is None and not ModelFolder.exists(stored.model):
            settings = dataclasses.replace(stored, min_confidence=min_confidence)
        else:
            settings = _settings(model or stored.model, options, min_confidence)
        _check_language(stored.model_config.language, "the KB", settings)
        sources = [] if inputs is None else _open_sources(inputs, options, settings)

        shown = Progress(progress)
        side_parts = {name: current.layers[name] for name in SIDE_LAYERS if name in current.layers}
        if not dry_run:
            side_parts |= _import(
                writer.storage, shown, ids=ids, reference=reference, aliases=aliases
            )
        run = Run(writer, settings, hardware, shown)
        return run(sources, side_parts, absent="remove" if prune else "keep", dry_run=dry_run)


def rollback(kb: Location) -> Generation:
    """Undo the last update, and return the generation that is current again."""
    with open_writer(open_storage(kb)) as writer:
        writer.roll_back()
        take_in_decisions(writer)
        return current_generation(writer.storage)


def _read_options(
    usual: ReadOptions,
    sections: str | None,
    text_column: str | None,
    id_column: str | None,
    title_column: str | None,
    templates: Location | None,
) -> ReadOptions:
    given: dict[str, Any] = {
        "sections": sections,
        "text_column": text_column,
        "id_column": id_column,
        "title_column": title_column,
        "templates": templates and read_template_rules(templates),
    }
    return dataclasses.replace(
        usual, **{name: value for name, value in given.items() if value is not None}
    )


def _settings(model: Location, options: ReadOptions, min_confidence: float | None) -> Settings:
    folder = ModelFolder.find(os.fspath(model))
    return Settings(
        model=folder.name,
        model_config=folder.config,
        relation_set=RelationSet.load(folder.config.relation_set, folder.path),
        mentions_fingerprint=folder.mentions_fingerprint(),
        scores_fingerprint=folder.scores_fingerprint(),
        read_options=dataclasses.asdict(options),
        min_confidence=min_confidence,
    )


def _open_sources(inputs: Any, options: ReadOptions, settings: Settings) -> Sequence[Source]:
    sources = open_sources(inputs, options)
    for source in sources:
        _check_language(source.language, source.location, settings)
    return sources


def _check_language(language: str | None, what: str, settings: Settings) -> None:
    known = settings.model_config.language
    if language and language.partition("-")[0] != known:
        raise FactmillError(
            f"{what} is in the language '{language}', "
            f"but the model {settings.model} reads '{known}'"
        )


def _import(storage: Storage, progress: Progress, **files: Location | None) -> dict[str, list[str]]:
    """Copy what is needed of each file into the KB, so that later updates can do without it."""
    importers = {
        "ids": derive.import_ids,
        "reference": derive.import_reference,
        "aliases": derive.import_aliases,
    }
    parts = {}
    for layer, file in files.items():
        if file is not None:
            with progress.stage(f"importing {layer}"), storage.scratch() as scratch:
                importers[layer](os.fspath(file), path := scratch / "imported.parquet")
                with path.open("rb") as imported:
                    digest = hashlib.file_digest(imported, "sha256").hexdigest()[:32]
                parts[layer] = [move_into(storage, path, f"{LAYERS}/{layer}/{digest}.parquet")]
    return parts
