"""Building, updating and rolling back a KB."""

import dataclasses
from typing import Any, Literal

from factmill.kb.manifest import SIDE_LAYERS, Generation
from factmill.kb.review.applying import take_in_decisions
from factmill.kb.settings import Settings
from factmill.kb.storage import open_storage
from factmill.kb.store import current_generation
from factmill.kb.writer import open_writer
from factmill.pipeline.hardware import Hardware
from factmill.pipeline.job_settings import (
    check_language,
    check_readable,
    import_files,
    model_settings,
    open_with_model,
    read_options,
)
from factmill.pipeline.progress import Progress
from factmill.pipeline.run import Report, Run
from factmill.pipeline.sources import ReadOptions, open_sources
from factmill.schemas.errors import FactmillError
from factmill.schemas.files import FilePath
from factmill.workers.model_folder import ModelFolder


def build(
    inputs: Any,
    out: FilePath,
    *,
    model: FilePath | None = None,
    sections: Literal["lead", "all"] = "lead",
    text_column: str | None = None,
    id_column: str | None = None,
    title_column: str | None = None,
    templates: FilePath | None = None,
    ids: FilePath | None = None,
    reference: FilePath | None = None,
    aliases: FilePath | None = None,
    min_confidence: float | None = None,
    fusion: bool = False,
    address: str | None = None,
    device: str = "auto",
    workers: int | None = None,
    progress: bool = True,
) -> Report:
    """Build a KB from paths, globs or URLs, from an Arrow table, or from texts or dicts.

    The same call resumes a build that was interrupted. docs/commands.md explains the options.
    """
    hardware = Hardware(address=address, device=device, workers=workers)
    options = read_options(ReadOptions(), sections, text_column, id_column, title_column, templates)
    sources, settings = open_with_model(inputs, options, model, min_confidence)
    settings = dataclasses.replace(settings, fusion=fusion)
    with open_writer(open_storage(out), create=True) as writer:
        built_from = writer.manifest.inputs
        if built_from and {*built_from} != {source.location for source in sources}:
            raise FactmillError(
                f"{writer.storage.location} was built from other inputs ({built_from[0]}): "
                "use `update` to add to it, or name a new folder"
            )
        shown = Progress(progress)
        side_parts = import_files(
            writer.storage, shown, ids=ids, reference=reference, aliases=aliases
        )
        return Run(writer, settings, hardware, shown)(sources, side_parts, absent="refuse")


def update(
    kb: FilePath,
    inputs: Any = None,
    *,
    prune: bool = False,
    dry_run: bool = False,
    model: FilePath | None = None,
    sections: Literal["lead", "all"] | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    title_column: str | None = None,
    templates: FilePath | None = None,
    ids: FilePath | None = None,
    reference: FilePath | None = None,
    aliases: FilePath | None = None,
    min_confidence: float | None = None,
    fusion: bool | None = None,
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
        options = read_options(before, sections, text_column, id_column, title_column, templates)
        if not prune and (options.sections != before.sections or templates):
            raise FactmillError(
                "other sections or templates change every page: give the whole corpus, with --prune"
            )
        if min_confidence is None:
            min_confidence = stored.min_confidence
        if model is None and inputs is None and not ModelFolder.exists(stored.model):
            settings = dataclasses.replace(stored, min_confidence=min_confidence)
        else:
            settings = model_settings(model or stored.model, options, min_confidence)
        settings = dataclasses.replace(settings, fusion=stored.fusion if fusion is None else fusion)
        check_language(stored.model_config.language, "the KB", settings)
        sources = [] if inputs is None else open_sources(inputs, options)
        check_readable(sources, settings)

        shown = Progress(progress)
        side_parts = {name: current.layers[name] for name in SIDE_LAYERS if name in current.layers}
        if not dry_run:
            side_parts |= import_files(
                writer.storage, shown, ids=ids, reference=reference, aliases=aliases
            )
        run = Run(writer, settings, hardware, shown)
        return run(sources, side_parts, absent="remove" if prune else "keep", dry_run=dry_run)


def rollback(kb: FilePath) -> Generation:
    """Undo the last update, and return the generation that is current again."""
    with open_writer(open_storage(kb)) as writer:
        writer.roll_back()
        take_in_decisions(writer)
        return current_generation(writer.storage)
