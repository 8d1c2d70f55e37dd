"""A recipe's `label` stage: silver labels for documents in DocRED's layout, without Ray."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from factmill.schemas.docred import LabelledDocument
from factmill.schemas.docred_files import stream_documents
from factmill.schemas.files import written_whole
from factmill.training.files import check_lengths
from factmill.training.loop import process_rank
from factmill.training.predicting import map_groups
from factmill.workers.model import Model
from factmill.workers.silver import teach
from factmill.workers.silver_files import silver_row, write_silver

DOCUMENTS_PER_PART = 512


def label_file(teacher: Model, path: Path, folder: Path, name: str) -> Iterator[int]:
    """Write this process's share of the missing parts, and count the documents so far."""
    rank, processes = process_rank()
    documents, count = stream_documents(path), 0
    for number, part in enumerate(iter(lambda: [*islice(documents, DOCUMENTS_PER_PART)], [])):
        target = folder / f"{name}-{number:05}.parquet"
        if number % processes == rank and not target.exists():
            check_lengths(part, path)
            rows = list(map_groups(partial(_rows, teacher), part, teacher.device))
            with written_whole(target) as partial_path:
                write_silver(partial_path, rows, teacher.config.architecture)
        count += len(part)
        yield count


def _rows(teacher: Model, documents: Sequence[LabelledDocument]) -> list[dict[str, Any]]:
    """A document that comes without entities gets the tagger's."""
    bare = [each.passage for each in documents if not each.passage.entities]
    found = iter(teacher.tagger.find_entities(bare) if bare else ())
    documents = [
        each
        if each.passage.entities
        else dataclasses.replace(
            each, passage=dataclasses.replace(each.passage, entities=next(found)), labels=None
        )
        for each in documents
    ]
    taught = teach(teacher.scorer, [each.passage for each in documents])
    return [silver_row("", *pair) for pair in zip(documents, taught, strict=True)]
