"""DuckDB, set up for set-based passes that spill to disk and never use the network."""

import functools
import glob
from collections.abc import Iterable
from pathlib import Path

import duckdb

NO_DOWNLOADS = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
MEMORY_PER_THREAD_MB = 1024
_MAX_THREADS = 16


def connect(scratch: Path, threads: int | None = None) -> duckdb.DuckDBPyConnection:
    """An empty database that spills into `scratch`. Rows have no order unless a query gives one."""
    threads = threads or _usable_threads()
    connection = duckdb.connect(
        config={
            **NO_DOWNLOADS,
            "threads": threads,
            "memory_limit": f"{MEMORY_PER_THREAD_MB * max(threads, 2)}MB",
            "temp_directory": str(scratch / "spill"),
            "preserve_insertion_order": False,
        }
    )
    connection.execute("set enable_progress_bar = false")
    return connection


@functools.cache
def _usable_threads() -> int:
    """As many as half of the memory feeds. DuckDB's own defaults know a container's limits."""
    with duckdb.connect(config={**NO_DOWNLOADS}) as defaults:
        [(cores, memory)] = defaults.execute(
            "select current_setting('threads'), "
            "parse_formatted_bytes(current_setting('memory_limit'))"
        ).fetchall()
    return int(max(1, min(cores, _MAX_THREADS, (memory >> 20) // (2 * MEMORY_PER_THREAD_MB))))


def literal(value: str | Path) -> str:
    """A string for the places where SQL takes no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def read_parquet(paths: Iterable[Path], options: str = "") -> str:
    """SQL that reads exactly these files, whatever their folders are called."""
    files = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"read_parquet([{files}], hive_partitioning = false{options and ', '}{options})"
