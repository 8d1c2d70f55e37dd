"""A KB with real layers, made from marked-up pages with neither Ray nor a model run."""

import dataclasses

import pyarrow as pa

from factmill.kb.generations import write_generation
from factmill.kb.layers import SCHEMAS, layer_folder, new_part_name, write_part
from factmill.kb.settings import Settings
from factmill.kb.storage import open_storage
from factmill.kb.writer import open_writer
from factmill.pipeline.sources import ReadOptions
from factmill.schemas.keys import content_key
from factmill.workers.model_folder import ModelFolder
from tests.kb.derive.corpus import DOCRED, page

MARKUP = "<img src=x onerror=alert(1)>"
ADA = page(
    "Ada Lovelace",
    f"😀 {MARKUP} **{{PER:Ada Lovelace}}** was born in [[London|{{LOC:London}}]] in {{TIME:1815}}.",
    *("Ada Lovelace | P19 | London | 0.95", "Ada Lovelace | P569 | 1815 | 0.95"),
    url="javascript:alert(1)",
)
BYRON = page(
    f"Byron {MARKUP}",
    "His daughter [[Ada Lovelace|{PER:Ada}]] was born in {TIME:1816}.",
    "Ada | P569 | 1816 | 0.8",
)


def commit_pages(kb, *pages):
    """Commit the next generation, whose corpus is these pages."""
    storage, model = open_storage(kb), ModelFolder.find("small")
    settings = Settings(
        model=model.name,
        model_config=model.config,
        relation_set=DOCRED,
        mentions_fingerprint=model.mentions_fingerprint(),
        scores_fingerprint=model.scores_fingerprint(),
        read_options=dataclasses.asdict(ReadOptions()),
    )
    rows = [
        each
        | {"doc_id": f"enwiki:{n}", "page_id": n, "is_disambiguation": False}
        | dict.fromkeys(["text_key", "input_key", "mentions_key"], content_key(each["text"]))
        for n, each in enumerate(pages)
    ]
    with open_writer(storage, create=True) as writer:
        parts = {layer: [new_part_name(layer_folder(layer, settings))] for layer in SCHEMAS}
        for layer, [name] in parts.items():
            write_part(storage, name, pa.Table.from_pylist(rows, SCHEMAS[layer]))
        writer.commit(write_generation(storage, settings, parts, writer.manifest.current))
        writer.finish()
