"""What a model actor does with a batch. The driver imports this too, so torch is imported late."""

import functools
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pyarrow as pa

from factmill.kb.layers import SCHEMAS, layer_folder, new_part_name, read_part, write_part
from factmill.kb.settings import Settings
from factmill.kb.storage import Storage
from factmill.pipeline.batches import Batch
from factmill.pipeline.isolation import deadline
from factmill.schemas.documents import Content, Mention
from factmill.schemas.errors import FactmillError
from factmill.schemas.keys import content_key
from factmill.schemas.layers import content_from_row, mentions_from_rows
from factmill.workers.segmenter import Document, Segmenter

if TYPE_CHECKING:
    from factmill.workers.model import Model

# A batch has hung after this long: 25 times what the slowest model takes on one core.
_LEAST_DEADLINE_SECONDS = 300
_DEADLINE_SECONDS_PER_CHARACTER = 0.01

_segmenter = functools.cache(Segmenter)


@dataclass
class LoadedBatch:
    input_keys: list[str] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    mentions: list[Sequence[Mention] | None] = field(default_factory=list)
    """None where the tagger has yet to run."""
    seconds: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def step(self, name: str, contents: Sequence[Content]) -> Iterator[None]:
        characters = sum(len(content.text) for content in contents)
        start = time.perf_counter()
        with deadline(_LEAST_DEADLINE_SECONDS + _DEADLINE_SECONDS_PER_CHARACTER * characters):
            yield
        self.seconds[name] = self.seconds.get(name, 0) + time.perf_counter() - start


def load_batch(storage: Storage, language: str, batch: Batch) -> LoadedBatch:
    """All the work that needs no model."""
    loaded = LoadedBatch()
    with loaded.step("storage", []):
        rows = read_part(storage, batch.name)[batch.rows.start : batch.rows.stop].to_pylist()
        contents = list(map(content_from_row, rows))
        loaded.input_keys = [row["input_key"] for row in rows]
        loaded.mentions = [row["mentions"] and mentions_from_rows(row["mentions"]) for row in rows]
    with loaded.step("words", contents):
        loaded.documents = [Document(each, _segmenter(language)(each)) for each in contents]
    return loaded


class ModelWorker:
    def __init__(self, storage: Storage, settings: Settings, device: str) -> None:
        self._storage, self._settings, self._device = storage, settings, device

    @functools.cached_property
    def _model(self) -> "Model":
        import torch

        from factmill.workers.model import Model

        torch.set_num_threads(1)  # With more, results would depend on their number.
        return Model.load(self._settings.model, device=self._device)

    def load(self) -> None:
        folder, settings = self._model.folder, self._settings
        fingerprints = folder.mentions_fingerprint(), folder.scores_fingerprint()
        if fingerprints != (settings.mentions_fingerprint, settings.scores_fingerprint):
            raise FactmillError(
                f"a worker's copy of the model {settings.model} is not the driver's"
            )
        self._model.load_networks()

    def load_and_score(self, batch: Batch) -> dict[str, float]:
        return self.score(load_batch(self._storage, self._settings.model_config.language, batch))

    def score(self, batch: LoadedBatch) -> dict[str, float]:
        """Write the batch's rows of both layers, and return the seconds that each step took."""
        from factmill.workers.mention_stage import find_mentions
        from factmill.workers.score_stage import score_documents

        contents = [document.content for document in batch.documents]
        untagged = [row for row, known in enumerate(batch.mentions) if known is None]
        with batch.step("tagger", contents):
            found = iter(find_mentions([batch.documents[row] for row in untagged], self._model))
            mentions = [next(found) if known is None else known for known in batch.mentions]
        with batch.step("relations", contents):
            candidates = score_documents(
                batch.documents, mentions, self._model, fusion=self._settings.fusion
            )
        with batch.step("storage", contents):
            keys = list(map(content_key, batch.input_keys, mentions))
            sentences = [document.segments.sentences() for document in batch.documents]
            if untagged:
                table = self._table("mentions", batch.input_keys, keys, sentences, mentions)
                self._write("mentions", table.take(untagged))
            self._write("scores", self._table("scores", keys, candidates))
        return batch.seconds

    @staticmethod
    def _table(layer: str, *columns: Sequence[object]) -> pa.Table:
        return pa.table(list(columns), schema=SCHEMAS[layer])

    def _write(self, layer: str, table: pa.Table) -> None:
        write_part(self._storage, new_part_name(layer_folder(layer, self._settings)), table)
