"""A recipe's `label` stage: silver labels for documents in DocRED's layout, without Ray."""

import dataclasses
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from factmill.schemas.docred import LabelledDocument
from factmill.schemas.docred_files import stream_documents
from factmill.schemas.files import written_whole
from factmill.training.files import check_lengths
from factmill.training.loop import process_rank
from factmill.training.predicting import map_groups
from factmill.workers.model import Model
from factmill.workers.silver import Silver, teach
from factmill.workers.silver_files import silver_row, write_silver

DOCUMENTS_PER_PART = 512


class Teacher(NamedTuple):
    model: Model
    weight: float


def label_file(teachers: Sequence[Teacher], path: Path, folder: Path, name: str) -> Iterator[int]:
    """Write this process's share of the missing parts, and count the documents so far.

    The teachers' logits are averaged. Entities and evidence are the first one's.
    """
    teacher, (rank, processes) = teachers[0].model, process_rank()
    documents, count = stream_documents(path), 0
    for number, part in enumerate(iter(lambda: [*islice(documents, DOCUMENTS_PER_PART)], [])):
        target = folder / f"{name}-{number:05}.parquet"
        if number % processes == rank and not target.exists():
            check_lengths(part, path)
            rows = list(map_groups(partial(_rows, teachers), part, teacher.device))
            with written_whole(target) as partial_path:
                write_silver(partial_path, rows, teacher.config.architecture)
        count += len(part)
        yield count


def _rows(
    teachers: Sequence[Teacher], documents: Sequence[LabelledDocument]
) -> list[dict[str, Any]]:
    """A document that comes without entities gets the tagger's."""
    bare = [each.passage for each in documents if not each.passage.entities]
    found = iter(teachers[0].model.tagger.find_entities(bare) if bare else ())
    documents = [
        each
        if each.passage.entities
        else dataclasses.replace(
            each, passage=dataclasses.replace(each.passage, entities=next(found)), labels=None
        )
        for each in documents
    ]
    passages = [each.passage for each in documents]
    taught = [teach(each.model.scorer, passages) for each in teachers]
    weights = [each.weight for each in teachers]
    return [
        silver_row("", document, _averaged(silvers, weights))
        for document, *silvers in zip(documents, *taught, strict=True)
    ]


def _averaged(silvers: Sequence[Silver], weights: Sequence[float]) -> Silver:
    logits = np.stack([each.logits_of(silvers[0].relations) for each in silvers])
    shares = np.array(weights, np.float32) / sum(weights)
    return dataclasses.replace(silvers[0], logits=np.tensordot(shares, logits, 1))
