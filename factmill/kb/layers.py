"""Layers: immutable Parquet parts whose rows are keyed by what made them."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from factmill.kb import engine
from factmill.kb.manifest import Manifest
from factmill.kb.settings import Settings
from factmill.kb.storage import Storage, move_into
from factmill.schemas import layers as schemas

Parts = Mapping[str, Sequence[str]]
"""File names, by layer."""

LAYERS = "layers"
SCHEMAS = {
    "catalog": schemas.CATALOG,
    "text": schemas.TEXT,
    "mentions": schemas.MENTIONS,
    "scores": schemas.SCORES,
}
WORKER_FAILED = "it crashed or hung the models' worker, each time it was tried"
_PART_OPTIONS = (
    "format parquet, compression zstd, file_size_bytes '256MB', row_group_size_bytes '32MB'"
)


def layer_folder(layer: str, settings: Settings) -> str:
    """A model's output lies in a folder named for its weights, settings and stage version."""
    fingerprints = {
        "mentions": settings.mentions_fingerprint,
        "scores": ("fused-" if settings.fusion else "") + settings.scores_fingerprint,
    }
    return "/".join(filter(None, [LAYERS, layer, fingerprints.get(layer)]))


def new_part_name(folder: str) -> str:
    return f"{folder}/{uuid.uuid4().hex}.parquet"


def write_part(storage: Storage, name: str, table: pa.Table) -> None:
    with storage.create(name) as path, path.open("wb") as file:
        pq.write_table(table, file, compression="zstd")


def read_part(storage: Storage, name: str) -> pa.Table:
    with storage.scratch() as scratch, storage.fetch([name], scratch)[0].open("rb") as file:
        return pq.ParquetFile(file).read(use_threads=False)


def reusable_parts(storage: Storage, manifest: Manifest, folder: str) -> list[str]:
    """The latest generation's parts in a folder, and those that an unfinished run has added."""
    listed = {name for name in storage.sizes(folder) if name.endswith(".parquet")}
    committed = [listed & generation.files for generation in manifest.generations]
    latest = next(filter(None, reversed(committed)), set[str]())
    return sorted(latest | listed.difference(*committed))


@dataclass(frozen=True)
class Workspace:
    """A DuckDB connection that reads and writes a KB's parts, wherever they are stored."""

    storage: Storage
    connection: DuckDBPyConnection
    scratch: Path

    def view(self, view: str, names: Sequence[str], schema: pa.Schema) -> None:
        """Parts as one view, in which each row also has its `part` number and `part_row`."""
        if names:
            files = engine.read_parquet(self.storage.fetch(names, self.scratch))
            query = f"select *, file_index as part, file_row_number as part_row from {files}"
            self.connection.execute(f"create or replace view {view} as {query}")
        else:
            empty = self.connection.from_arrow(schema.empty_table())
            empty.select("*, 0 as part, 0 as part_row").create_view(view)

    def open_layers(self, parts: Parts) -> None:
        """Make the views `catalog_layer`, `text_layer`, `mentions_layer` and `scores_layer`."""
        for layer, schema in SCHEMAS.items():
            self.view(f"{layer}_layer", parts.get(layer, []), schema)

    def open_documents(self, parts: Parts) -> None:
        """Make the `stored_*` views that the corpus-wide pass reads, from tidied layers."""
        self.open_layers(parts)
        self.connection.execute(
            f"""
            create table scored as
                select doc_id, text_key, input_key, mentions_key
                from catalog_layer join mentions_layer using (input_key)
                semi join scores_layer using (mentions_key);
            create view stored_pages as from catalog_layer;
            create view stored_texts as
                select doc_id, text, links, bold, headings, unknown_templates,
                    annotation is not null as has_annotation
                from text_layer join scored using (text_key);
            create view stored_mentions as
                select doc_id, sentences, mentions
                from mentions_layer join scored using (input_key);
            create view stored_scores as
                select doc_id, candidates from scores_layer join scored using (mentions_key);
            create view skipped_pages as
                select doc_id, title, coalesce(location, doc_id) as location,
                    coalesce(skip_reason, {engine.literal(WORKER_FAILED)}) as reason
                from catalog_layer anti join scored using (doc_id)
                where skip_reason is not null or input_key is not null;
            create table input_faults (doc_id text, title text, location text, reason text);
            create view stored_skipped as from skipped_pages union all from input_faults;
            """
        )

    def write_parts(self, folder: str, query: str) -> list[str]:
        out = self.scratch / uuid.uuid4().hex
        if not self.value(f"copy ({query}) to {engine.literal(out)} ({_PART_OPTIONS})"):
            return []
        return [move_into(self.storage, path, new_part_name(folder)) for path in out.iterdir()]

    def value(self, query: str) -> Any:
        return self.connection.execute(query).fetchall()[0][0]


@contextmanager
def open_workspace(storage: Storage, threads: int | None = None) -> Iterator[Workspace]:
    with storage.scratch() as scratch, closing(engine.connect(scratch, threads)) as connection:
        yield Workspace(storage, connection, scratch)
