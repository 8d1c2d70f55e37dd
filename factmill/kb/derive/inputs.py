"""Puts the settings where the SQL steps read them: small tables, variables and views."""

import dataclasses
from collections.abc import Iterable, Sequence
from pathlib import Path

import orjson
import pyarrow as pa
from duckdb import DuckDBPyConnection

from factmill.kb.derive.imports import formats
from factmill.kb.derive.language import Language
from factmill.kb.derive.settings import DeriveSettings
from factmill.kb.derive.tables import TABLES
from factmill.kb.derive.values import ValueReader
from factmill.kb.engine import read_parquet
from factmill.schemas.relations import KINDS, RelationSet

_TEXT, _FLAG, _TEXTS = pa.string(), pa.bool_(), pa.list_(pa.string())
_VALUE_COLUMNS = {
    **dict.fromkeys(["text", "entity_id", "label", "value", "value_type"], _TEXT),
    "precision": _TEXT,
    "unit": _TEXT,
    "earliest": pa.int64(),
    "latest": pa.int64(),
}


def load_settings(
    connection: DuckDBPyConnection, settings: DeriveSettings, language: Language
) -> None:
    variables = {
        "affixes": f"{language.articles}|{language.possessive}",
        "articles": language.articles,
        "possessive": language.possessive,
        "fold_accents": language.fold_accents,
        "full_name": language.full_name,
        "conjunctions": list(language.conjunctions),
        "disambiguation": language.disambiguation,
        "topic_titles": language.topic_titles,
        "given_names": language.given_names.split(" "),
        "family_names": language.family_names.split(" "),
        "wiki": f"{settings.language}wiki",
        "min_confidence": settings.min_confidence,
        "decisions": orjson.dumps(settings.decisions).decode(),
        "has_reference": settings.reference is not None,
    }
    for name, value in variables.items():
        connection.execute(f"set variable {name} = ?", [value])
    senses = {"word": _TEXT, "sense": _TEXT, "label": _TEXT, "is_demonym": _FLAG}
    _create(connection, "word_senses", senses, language.word_senses())
    curve = dict.fromkeys(["a", "b", "c", "d", "threshold"], pa.float64())
    calibrations = [
        (True, *dataclasses.astuple(settings.given_entities)),
        (False, *dataclasses.astuple(settings.predicted_entities)),
    ]
    _create(connection, "calibrations", {"has_annotation": _FLAG, **curve}, calibrations)
    _load_relations(connection, settings.relation_set)
    _open_imports(connection, settings)


def _load_relations(connection: DuckDBPyConnection, relation_set: RelationSet) -> None:
    connection.execute(f"create type if not exists kind as enum {KINDS}")
    _create(connection, "kinds", {"type": _TEXT, "kind": _TEXT}, relation_set.entity_types.items())
    columns = {
        "label": _TEXT,
        "subject_types": _TEXTS,
        "object_types": _TEXTS,
        "demonym": _TEXT,
        **dict.fromkeys(["single_valued", "acyclic", "lies_in", "identifies"], _FLAG),
    }
    relations = relation_set.relations
    rows = [(each.id, *(getattr(each, name) for name in columns)) for each in relations]
    _create(connection, "declared_relations", {"relation_id": _TEXT, **columns}, rows)
    pairs = {
        (each.id, rule, other)
        for each in relations
        for rule in ("inverse", "excludes", "before")
        for other in getattr(each, rule)
    } | {(each.id, "inverse", each.id) for each in relations if each.symmetric}
    pair = dict.fromkeys(["relation_id", "rule", "other_id"], _TEXT)
    _create(connection, "declared_pairs", pair, pairs)


def _open_imports(connection: DuckDBPyConnection, settings: DeriveSettings) -> None:
    for name, path, schema in [
        ("given_ids", settings.ids, formats.IDS),
        ("reference_statements", settings.reference, formats.REFERENCE),
        ("imported_names", settings.aliases, formats.ALIASES),
    ]:
        if path is None:
            _create(connection, f"no_{name}", dict(zip(schema.names, schema.types, strict=True)))
        source = read_parquet([path]) if path else f"no_{name}"
        connection.execute(f"create or replace view {name} as from {source}")


def open_previous_facts(connection: DuckDBPyConnection, files: Sequence[Path]) -> None:
    """An earlier version of factmill may have written fewer columns."""
    (facts,) = (table for table in TABLES if table.name == "facts")
    columns = ", ".join(f"null::{column.type} as {column.name}" for column in facts.columns)
    stored = f" union all by name from {read_parquet(files)}" if files else ""
    connection.execute(
        f"create or replace view previous_facts as select {columns} where false{stored}"
    )


def load_values(connection: DuckDBPyConnection, language: Language) -> None:
    """Read each distinct spelling of a date or number once."""
    reader = ValueReader(language)
    spellings = connection.execute(
        "select distinct text, kind::varchar from value_texts"
    ).fetchall()
    rows = ((text, *value) for text, kind in spellings if (value := reader.read(text, kind)))
    _create(connection, "parsed_values", _VALUE_COLUMNS, rows)


def _create(
    connection: DuckDBPyConnection,
    name: str,
    columns: dict[str, pa.DataType],
    rows: Iterable[Sequence[object]] = (),
) -> None:
    arrays = list(zip(*rows, strict=True)) or [()] * len(columns)
    connection.register("new_rows", pa.table(arrays, schema=pa.schema(columns)))
    connection.execute(f"create or replace table {name} as from new_rows")
    connection.unregister("new_rows")
