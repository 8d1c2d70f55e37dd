"""Runs the steps in sql/ in order, and writes the published tables."""

import logging
import time
from pathlib import Path

from duckdb import DuckDBPyConnection

from factmill.kb.derive.inputs import load_settings, load_values, open_previous_facts
from factmill.kb.derive.language import Language, load_language
from factmill.kb.derive.settings import DeriveSettings
from factmill.kb.derive.tables import TABLES, Table
from factmill.kb.engine import literal, read_parquet

STEPS = Path(__file__).parent / "sql"
PART_NAME = "part-0.parquet"
# These are written first, so that their working tables need not be kept during resolution.
_LINKED = {"documents", "mentions", "skipped"}
_log = logging.getLogger(__name__)


def derive_tables(
    connection: DuckDBPyConnection, settings: DeriveSettings, out: Path, previous_facts: list[Path]
) -> dict[str, int]:
    """Write `out/<table>/*.parquet` from the connection's `stored_*` views, and count the rows.

    The rows depend on those views and the settings alone; `changes` also on `previous_facts`.
    """
    # Joins run as written, with the right side hashed. The planner cannot know that one name may
    # have a million mentions, and its own orders can be quadratic.
    connection.execute("set disabled_optimizers = 'join_order, build_side_probe_side'")
    language = load_language(settings.language)
    load_settings(connection, settings, language)
    connection.create_function("cut_text", _cut_text)
    run_step(connection, "macros")
    _link(connection, language)
    run_step(connection, "publish/linked")
    counts = _write_all(connection, _LINKED, out)
    _resolve(connection)
    open_previous_facts(connection, previous_facts)
    run_step(connection, "publish/resolved")
    counts |= _write_all(connection, {table.name for table in TABLES} - _LINKED, out)
    connection.execute("reset disabled_optimizers")
    connection.remove_function("cut_text")
    return counts | _count_changes(connection, out)


def _cut_text(text: str, starts: list[int], ends: list[int]) -> list[str]:
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _link(connection: DuckDBPyConnection, language: Language) -> None:
    run_step(connection, "link/documents")
    load_values(connection, language)
    for step in (
        *("titles", "known", "values", "anchors", "demonyms", "clusters"),
        *("aliases", "names", "features", "choices", "unlinked", "entities"),
    ):
        run_step(connection, f"link/{step}")


def _resolve(connection: DuckDBPyConnection) -> None:
    for step in (
        *("review/decisions", "resolve/proposals", "review/proposals", "resolve/support"),
        *("resolve/misfits", "review/verdicts"),
        *("resolve/places", "resolve/consequences", "resolve/contenders"),
    ):
        run_step(connection, step)
    while run_step(connection, "resolve/clashes"):
        run_step(connection, "resolve/consequences")
    run_step(connection, "resolve/edges")
    for _ in range(4):  # Trimming only saves time, and the first rounds save nearly all of it.
        if not run_step(connection, "resolve/dead_ends"):
            break
    if run_step(connection, "resolve/cycles"):
        run_step(connection, "resolve/consequences")
    run_step(connection, "resolve/reference")


def run_step(connection: DuckDBPyConnection, name: str) -> int:
    """Run one file, and return how many rows its last statement wrote."""
    start = time.perf_counter()
    row = connection.execute((STEPS / f"{name}.sql").read_text(encoding="utf-8")).fetchone()
    _log.debug("%s took %.3f s", name, time.perf_counter() - start)
    return int(row[0]) if row else 0


def _count_changes(connection: DuckDBPyConnection, out: Path) -> dict[str, int]:
    changes = read_parquet([out / "changes" / PART_NAME])
    found = dict(connection.sql(f"select change, count(*) from {changes} group by 1").fetchall())
    return {f"facts_{kind}": found.get(kind, 0) for kind in ("added", "removed", "changed")}


def _write_all(connection: DuckDBPyConnection, names: set[str], out: Path) -> dict[str, int]:
    return {table.name: _write(connection, table, out) for table in TABLES if table.name in names}


def _write(connection: DuckDBPyConnection, table: Table, out: Path) -> int:
    start = time.perf_counter()
    path = out / table.name / PART_NAME
    path.parent.mkdir(parents=True, exist_ok=True)
    columns = ", ".join(f'"{name}"::{type} as "{name}"' for name, type, _ in table.columns)
    ((count,),) = connection.execute(
        f"copy (select {columns} from published_{table.name}) to {literal(path)} "
        "(format parquet, compression zstd, compression_level 1)"
    ).fetchall()
    _log.debug("%s took %.3f s", table.name, time.perf_counter() - start)
    return int(count)
