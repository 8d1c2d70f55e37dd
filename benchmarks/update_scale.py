"""A real update of 0.1% of a large synthetic KB, and `status` on it.

    python -m benchmarks.update_scale [--documents 1000000]

Each synthetic page is one sentence with four mentions, two links and four candidate facts.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.processes import run_factmill
from factmill.kb.generations import write_generation
from factmill.kb.layers import SCHEMAS, layer_folder, open_workspace
from factmill.kb.storage import open_storage
from factmill.kb.writer import open_writer
from factmill.pipeline.job_settings import model_settings
from factmill.pipeline.sources import ReadOptions
from tests.pipeline.wiki import Article, write_dump

CHANGE_EVERY = 1000
_PAGES = """
create view pages as
with named as (
    select range + 1 as page_id, format('Name{:07d} Roe', page_id) as title,
        (1900 + page_id % 100)::text as year, format('Town{:05d}', page_id % 20000) as town,
        format('Firm{:05d}', page_id % 49999) as firm
    from range(getvariable('documents'))
)
select 'enwiki:' || page_id as doc_id, title, null as location, 'enwiki' as wiki, page_id,
    1 as revision, null as url, null as redirect, false as is_disambiguation, null as skip_reason,
    format('{} was born in {} in {}, and works for {}.', title, year, town, firm) as text,
    md5(text) as text_key, text_key as input_key, text_key as mentions_key,
    [(36, 45, town), (61, 70, firm)] as links, [(0, 15)] as bold, [] as headings,
    null as annotation, [] as unknown_templates, [(0, 71)] as sentences,
    [(0, 15, title, 'PER', 0), (28, 32, year, 'TIME', 1), (36, 45, town, 'LOC', 2),
        (61, 70, firm, 'ORG', 3)] as mentions,
    [(0, 'P569', 1, 4, [0]), (0, 'P19', 2, 3, [0]), (0, 'P108', 3, 1, [0]),
        (3, 'P159', 2, -3, [0])] as candidates
from named
"""


def write_kb(location: Path, documents: int) -> None:
    settings, storage = model_settings("small", ReadOptions(), None), open_storage(location)
    with open_writer(storage, create=True) as writer:
        with open_workspace(storage) as workspace:
            workspace.connection.execute(f"set variable documents = {documents}; {_PAGES}")
            parts = {}
            for layer, schema in SCHEMAS.items():
                workspace.view("typed", [], schema)
                types = workspace.connection.sql("from typed").types
                pairs = zip(schema.names, types, strict=False)
                columns = ", ".join(f"{name}::{kind} as {name}" for name, kind in pairs)
                query = f"select {columns} from pages"
                parts[layer] = workspace.write_parts(layer_folder(layer, settings), query)
        writer.commit(write_generation(storage, settings, parts, None), ["synthetic"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--documents", type=int, default=1_000_000)
    documents = parser.parse_args().documents
    with tempfile.TemporaryDirectory() as folder:
        write_kb(kb := Path(folder, "kb"), documents)
        edited = {
            page_id: Article(
                title := f"Name{page_id:07d} Roe", f"'''{title}''' died in [[Oslo]].", 2
            )
            for page_id in range(1, documents, CHANGE_EVERY)
        }
        update = run_factmill("update", kb, write_dump(Path(folder, "changes.xml"), edited))
        print(f"{update.output}update: {update}")
        print(f"status: {run_factmill('status', kb).seconds:.2f} s")


if __name__ == "__main__":
    main()
