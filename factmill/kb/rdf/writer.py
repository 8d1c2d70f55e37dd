"""Streams the text that DuckDB makes to a file, as whole Arrow buffers."""

import gzip
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import duckdb
import pyarrow as pa

from factmill.kb.rdf.shape import Shape
from factmill.kb.rdf.syntaxes import Syntax
from factmill.kb.rdf.terms import LANGUAGE

_NODES_PER_BUFFER = 2048
_GZIP_LEVEL = 3


def write_rdf(
    connection: duckdb.DuckDBPyConnection, syntax: Syntax, path: Path, compress: bool
) -> None:
    """Leaves temporary tables on the connection."""
    buffers = _buffers(connection, syntax)
    with path.open("wb") as file:
        file.writelines(_gzip(buffers) if compress else buffers)


def _buffers(connection: duckdb.DuckDBPyConnection, syntax: Syntax) -> Iterator[memoryview]:
    [(language,)] = connection.execute(LANGUAGE).fetchall()
    shape = Shape(syntax, language)
    connection.execute(shape.preparation())
    yield memoryview(syntax.header.encode())
    for query in shape.queries():
        for batch in connection.sql(query).to_arrow_reader(_NODES_PER_BUFFER):
            # Arrow keeps a column's strings end to end, which is just how the file wants them.
            _, offsets, text = batch.column(0).cast(pa.large_string()).buffers()
            yield memoryview(text)[: memoryview(offsets).cast("q")[len(batch)]]
    yield memoryview(syntax.footer.encode())


def _gzip(buffers: Iterable[memoryview]) -> Iterator[bytes]:
    """Gzip files may be joined, so each buffer is compressed on its own, on all cores."""
    threads = pa.cpu_count()
    pending: deque[Future[bytes]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for buffer in buffers:
            pending.append(pool.submit(gzip.compress, buffer, _GZIP_LEVEL, mtime=0))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        yield from (member.result() for member in pending)
