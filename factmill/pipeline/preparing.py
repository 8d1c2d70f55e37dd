"""`prepare`: any input as documents in DocRED's layout, for a machine that has only torch."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from factmill.pipeline.job_settings import open_with_model, read_options
from factmill.pipeline.sources import ReadOptions
from factmill.pipeline.sources.protocols import CutShortError, Record
from factmill.pipeline.sources.rows import Row, is_docred
from factmill.schemas.docred import LabelledDocument
from factmill.schemas.docred_files import write_documents
from factmill.schemas.errors import FactmillError
from factmill.schemas.files import FilePath, check_output
from factmill.workers.model_folder import ModelFolder
from factmill.workers.passages import Excerpt, plan_passages
from factmill.workers.segmenter import Document, Segmenter


@dataclass
class Prepared:
    documents: int = 0
    """A long text counts once for each of its passages."""
    skipped: Counter[str] = field(default_factory=Counter)
    """Inputs that are left out, by reason."""


def prepare(
    inputs: Any,
    out: FilePath,
    *,
    model: FilePath | None = None,
    sections: Literal["lead", "all"] = "lead",
    text_column: str | None = None,
    id_column: str | None = None,
    title_column: str | None = None,
    templates: FilePath | None = None,
) -> Prepared:
    """Cut texts into passages, sentences and words as `model` would. Labelled ones are copied."""
    options = read_options(ReadOptions(), sections, text_column, id_column, title_column, templates)
    sources, settings = open_with_model(inputs, options, model)
    check_output(out, [source.location for source in sources])
    cutter, report = _Cutter(ModelFolder.find(settings.model)), Prepared()

    def documents() -> Iterator[LabelledDocument]:
        shards = (shard for source in sources for shard in source.shards())
        try:
            for record in (record for shard in shards for record in shard.records()):
                for document in cutter.documents(record, report.skipped):
                    report.documents += 1
                    yield document
        except CutShortError as error:
            raise FactmillError(str(error)) from error
        if not report.documents:
            raise FactmillError("the input holds no articles or documents")

    write_documents(out, documents())
    return report


class _Cutter:
    def __init__(self, model: ModelFolder) -> None:
        self._pieces, self._segment = model.word_pieces(), Segmenter(model.config.language)

    def documents(self, record: Record, skipped: Counter[str]) -> Iterator[LabelledDocument]:
        if isinstance(record, Row) and is_docred(record.fields):
            yield record.labelled_document()
        elif (page := record.page()).skip_reason:
            skipped[page.skip_reason] += 1
        elif page.content:
            document = Document(page.content, self._segment(page.content))
            for own in plan_passages(document, self._pieces):
                passage = Excerpt(document, own).passage
                yield LabelledDocument(title=page.title, passage=passage, names=(), labels=None)
