"""A KB, opened for reading."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import duckdb

from factmill.kb import database
from factmill.kb.derived_files import TRIPLE_STORE, can_write, generation_key
from factmill.kb.rdf.vocabulary import PREFIXES
from factmill.kb.storage import Storage, open_storage
from factmill.kb.store import current_generation

# Arrow and the RDF libraries are imported on first use, so that SQL does not wait for them.
if TYPE_CHECKING:
    import pyoxigraph
    import rdflib

    from factmill.kb.rdf.sparql import Answer


class KnowledgeBase:
    """One generation of a KB. It stays as it is when the KB is updated: open that again."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self._scratch = Path(tempfile.mkdtemp(prefix="factmill-"))
        try:
            self.connection, self.generation = database.connect(storage, self._scratch)
        except BaseException:
            shutil.rmtree(self._scratch, ignore_errors=True)
            raise
        # A relation keeps its connection alive, and may spill, after this object has gone.
        self._remove_scratch = weakref.finalize(
            self.connection, shutil.rmtree, self._scratch, ignore_errors=True
        )
        # So that a query can name the caller's data frames, as in `duckdb.sql`.
        self.connection.execute("set python_scan_all_frames = true")

    def sql(
        self, query: str, params: Sequence[object] | Mapping[str, object] | None = None
    ) -> duckdb.DuckDBPyRelation:
        """As `duckdb.sql`: print the result, or call `fetchall`, `df` or `arrow` on it."""
        return self.connection.sql(query, params=params)

    def sparql(self, query: str) -> "Answer":
        """As `pyoxigraph.Store.query`, with the usual prefixes known."""
        from factmill.kb.rdf import sparql

        sparql.check(query)
        return self._triple_store.query(query, prefixes=PREFIXES)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write FILE.nt, .ttl, .jsonld or .csv, compressed if .gz follows."""
        from factmill.kb.export import export

        export(self.connection, Path(path).expanduser())

    def to_rdflib(self) -> "rdflib.Graph":
        """All triples, in memory."""
        import rdflib

        graph = rdflib.Graph(bind_namespaces="none")
        for prefix, namespace in PREFIXES.items():
            graph.bind(prefix, namespace)
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            self.export(path := Path(folder, "kb.nt"))
            return graph.parse(path, format="nt")

    @cached_property
    def _triple_store(self) -> "pyoxigraph.Store":
        from factmill.kb.rdf.sparql import open_store

        home, key = self.storage.cache, generation_key(self.generation)
        if not (home / TRIPLE_STORE / key).is_dir() and not (
            can_write(home) and current_generation(self.storage) == self.generation
        ):
            home = self._scratch
        return open_store(self.connection, home / TRIPLE_STORE, key)

    def close(self) -> None:
        vars(self).pop("_triple_store", None)
        self.connection.close()
        self._remove_scratch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<KnowledgeBase {self.storage.location}, generation {self.generation.number}>"


def open(location: str | os.PathLike[str]) -> KnowledgeBase:
    """Open the current generation of the KB in a folder or at an s3:// URL."""
    return KnowledgeBase(open_storage(location))
