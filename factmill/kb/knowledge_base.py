"""A KB, opened for reading."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import duckdb

from factmill.kb import database
from factmill.kb.storage import Storage, open_storage


class KnowledgeBase:
    """One generation of a KB. It stays as it is when the KB is updated: open that again."""

    def __init__(self, storage: Storage) -> None:
        self.storage = storage
        self._scratch = Path(tempfile.mkdtemp(prefix="factmill-"))
        self.connection, self.generation = database.connect(storage, self._scratch)
        # A relation keeps its connection alive, and may spill, after this object has gone.
        self._remove_scratch = weakref.finalize(
            self.connection, shutil.rmtree, self._scratch, ignore_errors=True
        )
        self.connection.execute("set python_scan_all_frames = true")

    def sql(
        self, query: str, params: Sequence[object] | Mapping[str, object] | None = None
    ) -> duckdb.DuckDBPyRelation:
        """As `duckdb.sql`: print the result, or call `fetchall`, `df` or `arrow` on it."""
        return self.connection.sql(query, params=params)

    def close(self) -> None:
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
