"""DREEAM's token importance for a fact in a document, computed when somebody looks at it."""

import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from factmill.explorer.snapshot import Row, fetch_rows
from factmill.kb import engine
from factmill.kb.layers import Workspace
from factmill.kb.manifest import Generation
from factmill.kb.results import sql_errors
from factmill.kb.storage import Storage
from factmill.schemas.documents import Content, Mention
from factmill.schemas.errors import FactmillError
from factmill.schemas.layers import content_from_row, mentions_from_rows

if TYPE_CHECKING:
    from factmill.workers.extractor import Extractor

_LAYERS = ("catalog", "text", "mentions")
_FAINTEST = 0.05


class Shading:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._turn = threading.Lock()
        self._extractors: dict[str, Extractor] = {}
        self._layers: dict[str, list[str]] | None = None

    def words(self, generation: Generation, document: Row) -> list[tuple[int, int, float]]:
        """Spans with weights up to 1, which the most important word outside the names has."""
        if "model" not in generation.settings:
            raise FactmillError("this KB names no model")
        with self._turn:
            content, mentions = self._read(generation, document["doc_id"])
            subject, target = (
                _cluster(mentions, document[side], document["near"])
                for side in ("subject", "object")
            )
            if subject is None or target is None or subject == target:
                return []
            extractor = self._extractor(generation)
            words = extractor.word_importance(
                content, mentions, subject, target, near=document["near"]
            )
        names = [*document["subject"], *document["object"]]
        words = [(span, w) for span, w in words if not any(a <= span.start < b for a, b in names)]
        most = max((weight for _, weight in words), default=0)
        return [(*span, round(w / most, 2)) for span, w in words if w > most * _FAINTEST]

    def _extractor(self, generation: Generation) -> "Extractor":
        from factmill.workers.extractor import Extractor  # The page need not wait for torch.

        key = generation.settings["scores_fingerprint"]
        if key not in self._extractors:
            self._extractors = {key: Extractor.load(generation.settings["model"], device="cpu")}
        return self._extractors[key]

    def _read(self, generation: Generation, doc_id: str) -> tuple[Content, list[Mention]]:
        if (layers := {name: generation.layers[name] for name in _LAYERS}) != self._layers:
            self._folder = tempfile.TemporaryDirectory(prefix="factmill-")
            scratch = Path(self._folder.name)
            self._workspace = Workspace(self._storage, engine.connect(scratch), scratch)
            self._workspace.open_layers(layers)
            self._layers = layers
        page = self._row("catalog", "doc_id", doc_id)
        text = self._row("text", "text_key", page["text_key"])
        found = self._row("mentions", "input_key", page["input_key"])
        return content_from_row(text), mentions_from_rows(found["mentions"])

    def _row(self, layer: str, column: str, key: str) -> Row:
        query = f"from {layer}_layer where {column} = ? limit 1"
        with sql_errors():
            return fetch_rows(self._workspace.connection, query, [key])[0]


def _cluster(mentions: Sequence[Mention], spans: Sequence[Sequence[int]], near: int) -> int | None:
    """Linking may have merged several of the model's entities: take the one in the evidence."""
    named = [each for each in mentions if any(a < each.end and each.start < b for a, b in spans)]
    named.sort(key=lambda each: (each.start < near, abs(each.start - near)))
    return named[0].entity if named else None
