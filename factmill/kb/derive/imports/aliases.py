"""Another KB's known entities, with their aliases and contexts, for plain text to link against."""

import tempfile
from pathlib import Path

from factmill.kb.derive.run import run_step
from factmill.kb.engine import connect, literal, read_parquet
from factmill.kb.storage import open_storage
from factmill.kb.store import current_generation
from factmill.schemas.errors import FactmillError


def import_aliases(kb_location: str, out: Path) -> None:
    storage = open_storage(kb_location)
    generation = current_generation(storage)
    if not generation.counts.get("aliases"):
        raise FactmillError(f"{storage.location} has no aliases: build it from a Wikipedia dump")
    with tempfile.TemporaryDirectory(dir=out.parent) as folder, connect(Path(folder)) as connection:
        for table in ("aliases", "entities", "mentions"):
            files = storage.fetch(generation.tables[table], Path(folder))
            connection.execute(f"create view their_{table} as from {read_parquet(files)}")
        run_step(connection, "macros")
        run_step(connection, "import_aliases")
        connection.execute(f"copy imported to {literal(out)} (format parquet, compression zstd)")
