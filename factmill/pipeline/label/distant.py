"""Distant supervision: a pair has every relation that a reference KB holds between its entities."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from factmill.kb.derive.language import load_language
from factmill.kb.derive.values import ValueReader
from factmill.kb.settings import Settings
from factmill.schemas.docred import Label
from factmill.schemas.documents import Mention
from factmill.workers.segmenter import Document
from factmill.workers.subject import find_subject

_NAMES = pa.schema(
    {
        "doc": pa.int32(),
        "entity": pa.int32(),
        "title": pa.string(),
        "value": pa.string(),
        "earliest": pa.int64(),
        "latest": pa.int64(),
    }
)
_LABELS = """
    with items as (select distinct doc, entity, qid from names join titles using (title)),
    claims as (
        select doc, entity as source, statements.* from items join statements on qid = subject
    )
    select doc, source, relation_id, entity from claims join items using (doc) where object = qid
    union
    select doc, source, relation_id, names.entity from claims join names using (doc)
    where object = value or (claims.earliest <= names.latest and names.earliest <= claims.latest)
    order by all
"""


class DistantLabels:
    """`connection` has the views `titles` and `statements`."""

    def __init__(self, connection: DuckDBPyConnection, settings: Settings) -> None:
        self._connection = connection
        self._values = ValueReader(load_language(settings.model_config.language))
        self._kinds = settings.relation_set.entity_types

    def __call__(
        self,
        documents: Sequence[Document],
        mentions: Sequence[Sequence[Mention]],
        pages: Sequence[dict[str, Any]],
    ) -> list[list[Label]]:
        """`pages` has each document's title and links."""
        names = [
            {"doc": doc, **name}
            for doc, parts in enumerate(zip(documents, mentions, pages, strict=True))
            for name in self._names(*parts)
        ]
        self._connection.register("names", pa.Table.from_pylist(names, _NAMES))
        labels: list[list[Label]] = [[] for _ in documents]
        for doc, subject, relation, target in self._connection.sql(_LABELS).fetchall():
            if subject != target:
                labels[doc].append(Label(subject, relation, target))
        return labels

    def _names(
        self, document: Document, mentions: Sequence[Mention], page: dict[str, Any]
    ) -> Iterator[dict[str, Any]]:
        """An entity is the page's subject, or what it links to, or else what its name is the
        title of. A wrong guess does little harm, since it seldom has a statement that fits."""
        titles = defaultdict(set)
        for link in page["links"]:
            for mention in mentions:
                if (mention.start, mention.end) == (link["start"], link["end"]):
                    titles[mention.entity].add(link["target"].partition("#")[0])
        if mentions and (subject := find_subject(document, mentions)):
            titles[subject.mention.entity].add(page["title"])
        for _, _, text, entity_type, entity in mentions:
            kind = self._kinds.get(entity_type)
            if kind not in ("date", "number"):
                yield from ({"entity": entity, "title": each} for each in titles[entity] or [text])
            elif value := self._values.read(text, kind):
                yield {"entity": entity, **value._asdict()}
