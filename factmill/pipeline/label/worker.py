"""What a teacher's actor does with a batch. The driver imports this too, so torch comes late."""

import uuid
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from factmill.kb import engine
from factmill.kb.layers import Workspace, open_workspace
from factmill.kb.settings import Settings
from factmill.kb.storage import Storage
from factmill.pipeline.batches import Batch
from factmill.pipeline.label.distant import DistantLabels
from factmill.pipeline.label.planning import STATEMENTS, TEXTS, TITLES
from factmill.pipeline.model_worker import LoadedBatch, ModelWorker, load_batch
from factmill.schemas.docred import Label, LabelledDocument
from factmill.schemas.documents import Mention
from factmill.schemas.grouping import in_groups

if TYPE_CHECKING:
    from factmill.workers.score_stage import Scene

# A passage's labels take half a megabyte until they are packed.
_PASSAGES_AT_ONCE = {"cpu": 8, "cuda": 256}

Labels = Sequence[Label] | None


class Teacher(ModelWorker):
    def __init__(self, storage: Storage, settings: Settings, device: str, is_distant: bool) -> None:
        super().__init__(storage, settings, device)
        self._is_distant = is_distant

    def label(self, batch: Batch) -> None:
        from factmill.workers.mention_stage import find_mentions
        from factmill.workers.silver import teach
        from factmill.workers.silver_files import silver_row, write_silver

        loaded = load_batch(self._storage, self._settings.model_config.language, batch)
        rows: list[dict[str, Any]] = []
        with loaded.step("teacher", [document.content for document in loaded.documents]):
            mentions = find_mentions(loaded.documents, self._model)
            for group in in_groups(
                self._passages(loaded, mentions), _PASSAGES_AT_ONCE[self._device]
            ):
                taught = teach(self._model.scorer, [document.passage for _, document in group])
                rows += (silver_row(*each, own) for each, own in zip(group, taught, strict=True))
        with self._storage.create(f"{uuid.uuid4().hex}.parquet") as path:
            write_silver(path, rows, self._model.config.architecture)

    def _passages(
        self, batch: LoadedBatch, mentions: Sequence[Sequence[Mention]]
    ) -> Iterator[tuple[str, LabelledDocument]]:
        from factmill.workers.score_stage import scenes_of

        for key, document, own, (title, labels) in zip(
            batch.input_keys, batch.documents, mentions, self._look_up(batch, mentions), strict=True
        ):
            for scene in scenes_of(document, own, self._model):
                inside = None if labels is None else _labels_in(scene, labels)
                yield (
                    key,
                    LabelledDocument(title=title, passage=scene.passage, names=(), labels=inside),
                )

    def _look_up(
        self, batch: LoadedBatch, mentions: Sequence[Sequence[Mention]]
    ) -> list[tuple[str, Labels]]:
        """Each document's title and labels: those that came with it, and the reference's."""
        with open_workspace(self._storage, threads=1) as workspace:
            _open(workspace, texts=TEXTS)
            query = "from texts where input_key in (select unnest(?))"
            found = workspace.connection.sql(query, params=[batch.input_keys]).to_arrow_table()
            by_key = {row["input_key"]: row for row in found.to_pylist()}
            pages = [by_key[key] for key in batch.input_keys]
            labels = [page["labels"] and [Label(**row) for row in page["labels"]] for page in pages]
            if self._is_distant:
                _open(workspace, titles=TITLES, statements=STATEMENTS)
                supervise = DistantLabels(workspace.connection, self._settings)
                distant = supervise(batch.documents, mentions, pages)
                labels = [[*more, *(own or ())] for own, more in zip(labels, distant, strict=True)]
        return [(page["title"], own) for page, own in zip(pages, labels, strict=True)]


def _open(workspace: Workspace, **views: str) -> None:
    for view, name in views.items():
        files = engine.read_parquet(workspace.storage.fetch([name], workspace.scratch))
        workspace.connection.execute(f"create view {view} as from {files}")


def _labels_in(scene: "Scene", labels: Sequence[Label]) -> list[Label]:
    """A document's labels in a passage's numbers. Of two for one triple, the later counts."""
    entities = {entity: number for number, entity in enumerate(scene.entities)}
    sentences = {sentence: number for number, sentence in enumerate(scene.excerpt.sentences)}
    return [
        Label(
            entities[s], relation, entities[o], tuple(sentences[e] for e in own if e in sentences)
        )
        for s, relation, o, own in {label[:3]: label for label in labels}.values()
        if s in entities and o in entities
    ]
