"""`kb.duckdb`: the current generation as one DuckDB file, derived again whenever it is not."""

import shutil
from contextlib import closing, suppress
from pathlib import Path

import duckdb

from factmill.kb import engine
from factmill.kb.derived_files import TRIPLE_STORE, can_write, deriving, generation_key
from factmill.kb.engine import literal
from factmill.kb.manifest import Generation
from factmill.kb.storage import Storage
from factmill.kb.store import current_generation
from factmill.schemas.errors import FactmillError

DATABASE_FILE = "kb.duckdb"
PARQUET_LINK = "parquet"


class _OpenForWriting(Exception):
    """Another program holds the file in a way that shuts readers out."""


def publish(storage: Storage, generation: Generation) -> Path:
    """Make `kb.duckdb` and the `parquet` link show the generation that has been committed."""
    path = storage.cache / DATABASE_FILE
    with deriving(path) as scratch:
        _refresh(storage, generation, path, scratch)
    return path


def connect(storage: Storage, scratch: Path) -> tuple[duckdb.DuckDBPyConnection, Generation]:
    """Open the current generation read-only. It stays readable whatever writers do later.

    Where `kb.duckdb` can be neither used nor replaced, a private one is derived in `scratch`.
    """
    path = storage.cache / DATABASE_FILE
    while True:
        generation = current_generation(storage)
        try:
            if connection := _attach(path, generation, scratch):
                return connection, generation
            replaceable = can_write(path.parent)
        except _OpenForWriting:
            replaceable = False  # A query must not discard what they have written there.
        if not replaceable:
            path = scratch / DATABASE_FILE
        _catch_up(storage, generation, path)


def _catch_up(storage: Storage, generation: Generation, path: Path) -> None:
    try:
        with deriving(path) as scratch:
            # While we waited for the lock, a writer may have published something newer.
            if current_generation(storage) == generation:
                _refresh(storage, generation, path, scratch)
    except (duckdb.Error, OSError, FactmillError) as error:
        if current_generation(storage) == generation:  # Else a writer has just collected it.
            cause = str(error).partition("\n")[0]
            raise FactmillError(f"cannot read {storage.location}: {cause}") from error


def _attach(path: Path, generation: Generation, scratch: Path) -> duckdb.DuckDBPyConnection | None:
    """None unless the file is there, sound and of this generation."""
    # `duckdb.connect(path)` would give the file that this process first opened under that name.
    spill = str(scratch / "spill")
    connection = duckdb.connect(config={**engine.NO_DOWNLOADS, "temp_directory": spill})
    try:
        connection.execute(f"attach {literal(path)} as kb (type duckdb, read_only); use kb")
        keys = connection.execute("select key from kb.generation").fetchall()
        if keys == [(generation_key(generation),)]:
            return connection
    except duckdb.Error as error:
        if "Could not set lock" in str(error) or "file handle conflict" in str(error):
            raise _OpenForWriting from error
    connection.close()
    return None


def _refresh(storage: Storage, generation: Generation, path: Path, scratch: Path) -> None:
    _link_parquet(generation, path.with_name(PARQUET_LINK), scratch)
    with suppress(_OpenForWriting):
        if connection := _attach(path, generation, scratch):
            connection.close()
            return
    partial = scratch / DATABASE_FILE
    with closing(engine.connect(scratch)) as connection:
        connection.execute(f"attach {literal(partial)} as kb (storage_version 'v1.0.0'); use kb")
        connection.begin()  # Each statement would otherwise wait for the disk.
        _load_tables(connection, storage, generation, scratch)
        _record(connection, generation)
        connection.execute("commit; checkpoint kb")
    # The log of a program that wrote to the old file would be replayed onto the new one.
    path.with_name(f"{path.name}.wal").unlink(missing_ok=True)
    partial.replace(path)
    for store in path.with_name(TRIPLE_STORE).glob("*"):
        if store.name != generation_key(generation):
            shutil.rmtree(store, ignore_errors=True)


def _load_tables(
    connection: duckdb.DuckDBPyConnection, storage: Storage, generation: Generation, scratch: Path
) -> None:
    from factmill.kb.derive.tables import TABLES  # Its package is slow to import.

    connection.execute("set preserve_insertion_order = true")
    for table in TABLES:
        # What an earlier version of factmill did not write is there too, empty.
        columns = ", ".join(f'null::{type} as "{name}"' for name, type, _ in table.columns)
        query = f"select {columns} where false"
        if names := generation.tables.get(table.name):
            query += f" union all by name from {engine.read_parquet(storage.fetch(names, scratch))}"
        connection.execute(f"create table {table.name} as {query}")
        connection.execute(f"comment on table {table.name} is {literal(table.comment)}")
        for name, _, comment in table.columns:
            connection.execute(f'comment on column {table.name}."{name}" is {literal(comment)}')


def _record(connection: duckdb.DuckDBPyConnection, generation: Generation) -> None:
    connection.execute(
        "create table generation as select ?::integer as number, ? as created, ? as key",
        [generation.number, generation.created, generation_key(generation)],
    )
    connection.execute(
        """
        comment on table generation is 'The generation of the KB that this file was derived from';
        comment on column generation.number is 'As `factmill status` counts them';
        comment on column generation.created is 'When it was made';
        comment on column generation.key is 'A hash of its entry in manifest.json';
        """
    )


def _link_parquet(generation: Generation, link: Path, scratch: Path) -> None:
    target = Path(generation.tables["facts"][0]).parents[1]
    if (link.parent / target).is_dir():  # Not so in the cache of a remote KB.
        with suppress(OSError):  # Some file systems have no links.
            (scratch / PARQUET_LINK).symlink_to(target, target_is_directory=True)
            (scratch / PARQUET_LINK).replace(link)
