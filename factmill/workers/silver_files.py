"""Silver labels as Parquet, one passage a row. docs/silver.md is the format."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from factmill.schemas.docred import Label, LabelledDocument
from factmill.schemas.errors import FactmillError
from factmill.schemas.keys import text_key
from factmill.schemas.model import Architecture
from factmill.schemas.passages import Passage, WordMention
from factmill.schemas.silver import SILVER
from factmill.workers.silver import Floats, Silver

FORMAT_VERSION = 1
# Rounding square roots costs each token the same share of KL divergence, however small it is.
IMPORTANCE_LEVELS = 100
LOGIT_STEP = 1 / 3
# A student reads rows in random order, and a row costs it the reading of its group.
_ROWS_PER_GROUP = 8


class Summary(NamedTuple):
    """What decides whether a stage uses a document."""

    text_key: str
    entities: int

    @classmethod
    def of(cls, document: LabelledDocument) -> "Summary":
        return cls(text_key("".join(document.passage.words)), len(document.passage.entities))


def silver_row(input_key: str, document: LabelledDocument, silver: Silver) -> dict[str, Any]:
    passage, summary = document.passage, Summary.of(document)
    means = silver.logits.sum(0) / max(len(silver.logits), 1)
    steps = np.rint((silver.logits - means) / LOGIT_STEP).clip(-127, 127).astype(np.int8)
    # A pair's logits rise and fall together, so their differences compress better.
    shifts = np.rint(steps.mean(1, keepdims=True)).astype(np.int8)
    roots = np.rint(np.sqrt(silver.importance) * IMPORTANCE_LEVELS).astype(np.uint8)
    return {
        "input_key": input_key,
        "title": document.title,
        "text_key": summary.text_key,
        "entity_count": summary.entities,
        "words": passage.words,
        "sentence_starts": passage.sentence_starts,
        "entities": passage.entities,
        "labels": document.labels,
        "unit_sizes": silver.unit_sizes,
        "mean_logits": means,
        "logits": np.hstack([shifts, steps - shifts]).T.tobytes(),
        "importance": roots.T.tobytes(),
    }


def write_silver(path: Path, rows: Sequence[dict[str, Any]], teacher: Architecture) -> None:
    about = {
        "format": FORMAT_VERSION,
        "relations": teacher.relations,
        "entity_types": teacher.entity_types,
    }
    table = pa.Table.from_pylist(rows, SILVER.with_metadata({"factmill": json.dumps(about)}))
    pq.write_table(
        table,
        path,
        row_group_size=_ROWS_PER_GROUP,
        compression="zstd",
        use_dictionary=False,
        write_statistics=False,
    )


class SilverSet:
    """A folder of silver labels. Memory holds a short summary of each row, and no row."""

    def __init__(self, folder: Path) -> None:
        self.summaries: list[Summary] = []
        self.relations: set[str] = set()
        self.entity_types: set[str] = set()
        self._places: list[tuple[Path, int, int]] = []
        for path in sorted(folder.glob("*.parquet")):
            with pq.ParquetFile(path) as file:
                about = _about(file, path)
                self.relations.update(about["relations"])
                self.entity_types.update(about["entity_types"])
                columns = file.read(["text_key", "entity_count"]).to_pydict().values()
                self.summaries += map(Summary, *columns)
                for group in range(file.num_row_groups):
                    rows = file.metadata.row_group(group).num_rows
                    self._places += [(path, group, row) for row in range(rows)]
        if not self._places:
            raise FactmillError(f"{folder} holds no silver labels: make them with factmill label")

    def read(self, number: int) -> tuple[LabelledDocument, Silver]:
        path, group, row = self._places[number]
        with pq.ParquetFile(path) as file:
            (fields,) = file.read_row_group(group, use_threads=False).slice(row, 1).to_pylist()
            return _document(fields), _silver(fields, _about(file, path)["relations"])


def _about(file: pq.ParquetFile, path: Path) -> dict[str, Any]:
    about: dict[str, Any] = json.loads((file.metadata.metadata or {}).get(b"factmill", "{}"))
    if about.get("format") != FORMAT_VERSION:
        raise FactmillError(f"{path} does not hold silver labels of format {FORMAT_VERSION}")
    return about


def _document(fields: dict[str, Any]) -> LabelledDocument:
    passage = Passage(
        words=fields["words"],
        sentence_starts=fields["sentence_starts"],
        entities=[[WordMention(**each) for each in entity] for entity in fields["entities"]],
    )
    labels = fields["labels"] and [Label(**label) for label in fields["labels"]]
    return LabelledDocument(title=fields["title"], passage=passage, names=(), labels=labels)


def _silver(fields: dict[str, Any], relations: Sequence[str]) -> Silver:
    means, unit_sizes = np.float32(fields["mean_logits"]), np.array(fields["unit_sizes"])
    shifted = np.frombuffer(fields["logits"], np.int8).reshape(2 + len(relations), -1).T
    steps = shifted[:, :1] + shifted[:, 1:]  # This undoes any overflow of the subtraction.
    roots = np.frombuffer(fields["importance"], np.uint8).reshape(unit_sizes.sum(), -1).T
    importance: Floats = np.square(roots, dtype=np.float32)
    return Silver(
        relations=relations,
        logits=means + steps * np.float32(LOGIT_STEP),
        importance=importance / importance.sum(1, keepdims=True).clip(1),
        unit_sizes=unit_sizes,
    )
