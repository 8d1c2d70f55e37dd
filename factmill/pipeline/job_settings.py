"""From the options that jobs share to their settings, sources and imported files."""

import dataclasses
import os
from collections.abc import Sequence
from typing import Any

from factmill.kb import derive
from factmill.kb.layers import LAYERS
from factmill.kb.settings import Settings
from factmill.kb.storage import Storage, move_into
from factmill.pipeline.progress import Progress
from factmill.pipeline.sources import ReadOptions, open_sources, read_template_rules
from factmill.pipeline.sources.protocols import Source
from factmill.schemas.errors import FactmillError
from factmill.schemas.files import FilePath, file_digest
from factmill.schemas.model import DEFAULT_MODEL, MODELS_BY_LANGUAGE
from factmill.schemas.relations import RelationSet
from factmill.workers.model_folder import ModelFolder
from factmill.workers.segmenter import check_installed


def read_options(
    usual: ReadOptions,
    sections: str | None,
    text_column: str | None,
    id_column: str | None,
    title_column: str | None,
    templates: FilePath | None,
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


def model_settings(model: FilePath, options: ReadOptions, min_confidence: float | None) -> Settings:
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


def open_with_model(
    inputs: Any, options: ReadOptions, model: FilePath | None, min_confidence: float | None = None
) -> tuple[Sequence[Source], Settings]:
    """With no `model`, the shipped one for the first language that an input declares."""
    sources = open_sources(inputs, options)
    declared = next((source.language for source in sources if source.language), "")
    model = model or MODELS_BY_LANGUAGE.get(declared, DEFAULT_MODEL)
    settings = model_settings(model, options, min_confidence)
    check_readable(sources, settings)
    return sources, settings


def check_readable(sources: Sequence[Source], settings: Settings) -> None:
    for source in sources:
        check_language(source.language, source.location, settings)
    if sources:
        check_installed(settings.model_config.language)


def check_language(language: str | None, what: str, settings: Settings) -> None:
    known = settings.model_config.language
    if language and language.partition("-")[0] != known:
        raise FactmillError(
            f"{what} is in the language '{language}', "
            f"but the model {settings.model} reads '{known}'"
        )


def import_files(
    storage: Storage, progress: Progress, **files: FilePath | None
) -> dict[str, list[str]]:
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
                digest = file_digest(path)[:32]
                parts[layer] = [move_into(storage, path, f"{LAYERS}/{layer}/{digest}.parquet")]
    return parts
