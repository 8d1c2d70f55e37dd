"""Runs the corpus-wide pass again on what a KB has stored, without changing the KB."""

import dataclasses
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from factmill.kb.derive import DeriveSettings, derive_tables
from factmill.kb.engine import read_parquet
from factmill.kb.layers import open_workspace
from factmill.kb.settings import Settings
from factmill.kb.storage import open_storage
from factmill.kb.store import current_generation
from factmill.schemas.model import ModelConfig, find_model
from factmill.schemas.relations import RelationSet


def settings_of(kb: str) -> DeriveSettings:
    """The settings that the KB's model gives today."""
    folder = find_model(Settings.from_dict(current_generation(open_storage(kb)).settings).model)
    config = ModelConfig.read(folder)
    return DeriveSettings(
        relation_set=RelationSet.load(config.relation_set, folder),
        language=config.language,
        given_entities=config.given_entities,
        predicted_entities=config.predicted_entities,
    )


@contextmanager
def rederive(
    kb: str, prepare: Callable[[DuckDBPyConnection], None] | None = None, **changes: object
) -> Iterator[DuckDBPyConnection]:
    """A connection with the new tables in the schema `out`. `prepare` may alter `stored_*`."""
    storage = open_storage(kb)
    with open_workspace(storage) as workspace:
        connection, out = workspace.connection, workspace.scratch / "out"
        workspace.open_documents(current_generation(storage).layers)
        if prepare:
            prepare(connection)
        derive_tables(connection, dataclasses.replace(settings_of(kb), **changes), out, [])
        connection.execute("create schema out")
        for table in out.iterdir():
            connection.execute(
                f"create view out.{table.name} as from {read_parquet(table.iterdir())}"
            )
        yield connection
