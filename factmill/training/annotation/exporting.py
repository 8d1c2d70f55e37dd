"""`review export`: proposals to BRAT files."""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from factmill.schemas.errors import FactmillError
from factmill.schemas.files import FilePath
from factmill.schemas.model import check_confidence
from factmill.training.annotation.cutting import within_limit
from factmill.training.annotation.proposals import Choice, own_labels, predicted_labels
from factmill.training.annotation.scheme import Scheme
from factmill.training.annotation.standoff import write_document
from factmill.training.annotation.text import Text


@dataclass
class Exported:
    documents: int = 0
    proposals: int = 0
    """A pair of inverses counts once."""
    warnings: list[str] = field(default_factory=list)


def review_export(
    source: FilePath,
    out: FilePath,
    *,
    limit: int | None = None,
    cross_sentence: bool = False,
    min_confidence: float | None = None,
    model: FilePath | None = None,
    relations: FilePath | None = None,
) -> Exported:
    """Write a KB's or a data set's documents to a new folder. docs/annotation.md explains."""
    check_confidence(min_confidence)
    choice, folder = Choice(limit, cross_sentence), Path(out)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FactmillError(f"{out} is not empty, and may hold revisions: give a new folder")
    if "://" in os.fspath(source) or Path(source).is_dir():
        from factmill.training.annotation.stored import stored_proposals  # Only this needs DuckDB.

        if model or relations:
            raise FactmillError("a KB brings its own model and relations")
        with stored_proposals(source, choice, min_confidence) as (scheme, texts):
            return _write(scheme, texts, folder)
    if model and relations:
        raise FactmillError("a model brings its own relations")
    if model:
        return _write(*predicted_labels(source, choice, model, min_confidence), folder)
    if min_confidence is not None:
        raise FactmillError("a data set's own labels have no confidence: give a model too")
    return _write(*own_labels(source, choice, relations), folder)


def _write(scheme: Scheme, texts: Iterable[Text], folder: Path) -> Exported:
    folder.mkdir(parents=True, exist_ok=True)
    scheme.write(folder)
    report = Exported()
    for text in texts:
        for part in within_limit(text, report.warnings):
            report.documents += 1
            report.proposals += len(scheme.inverses.folded(part.labels))
            write_document(part, scheme, folder / _file_name(report.documents, part.document.title))
    return report


def _file_name(number: int, title: str) -> str:
    """Plain ASCII, which BRAT's URLs and every file system take."""
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return "-".join([f"{number:05}", *re.findall("[A-Za-z0-9]+", letters[:60])]) + ".ann"
