"""Labelled documents and predictions, as files."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from factmill.schemas import docred
from factmill.schemas.docred import Label, LabelledDocument
from factmill.schemas.docred_files import json_items, stream_documents
from factmill.schemas.documents import Candidate
from factmill.schemas.errors import FactmillError
from factmill.schemas.files import FilePath
from factmill.schemas.passages import Passage
from factmill.training.matching import Prediction

MAX_WORDS = 1_500


def load_documents(path: FilePath) -> list[LabelledDocument]:
    documents = list(stream_documents(path))
    if not documents:
        raise FactmillError(f"{path} holds no documents")
    return documents


def check_lengths(documents: Iterable[LabelledDocument], path: FilePath) -> None:
    """A labelled document is read in one pass, whose memory grows with its length squared."""
    for document in documents:
        if len(document.passage.words) > MAX_WORDS:
            raise FactmillError(
                f"{path}: {document.title!r} has over {MAX_WORDS:,} words: split it"
            )


def load_predictions(
    path: FilePath, documents: Sequence[LabelledDocument], *, own_entities: bool
) -> list[Prediction]:
    """One prediction for each document, from the rows of a `result.json` or, with
    `own_entities`, from documents in DocRED's layout. A `score` is optional in both."""
    numbers = _numbers_by_title(documents)
    passages = [document.passage for document in documents]
    if own_entities:
        passages = [Passage(words=(), sentence_starts=())] * len(documents)
    found: list[list[Candidate]] = [[] for _ in documents]
    with json_items(path) as items:
        for position, item in enumerate(items, start=1):
            try:
                title = docred.json_field(item, "title", str)
                if (number := numbers.get(title)) is None:
                    raise FactmillError(f"no document has the title {title!r}")
                if own_entities != ("vertexSet" in item):
                    raise FactmillError(
                        "end-to-end scoring takes whole documents with their own 'vertexSet', "
                        "and other scoring takes rows with 'h_idx' and 't_idx'"
                    )
                if own_entities:
                    passages[number], found[number] = _parse_own(item, documents[number])
                else:
                    label = docred.parse_label(item, passages[number], "h_idx", "t_idx")
                    found[number].append(_candidate(label, item))
            except FactmillError as error:
                raise FactmillError(f"item {position}: {error}") from error
    return [Prediction(*each) for each in zip(passages, map(_distinct, found), strict=True)]


def write_result(
    path: FilePath,
    documents: Sequence[LabelledDocument],
    predictions: Sequence[Prediction],
    threshold: float,
) -> None:
    """Write the accepted triples as DocRED's official `result.json`."""
    rows = [
        {"title": document.title, "h_idx": h, "t_idx": t, "r": r, "evidence": sorted(evidence)}
        for document, prediction in zip(documents, predictions, strict=True)
        for h, r, t, margin, evidence in prediction.candidates
        if margin >= threshold
    ]
    Path(path).write_text(json.dumps(rows), encoding="utf-8")


def _numbers_by_title(documents: Sequence[LabelledDocument]) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for number, document in enumerate(documents):
        if numbers.setdefault(document.title, number) != number:
            raise FactmillError(f"two documents have the title {document.title!r}")
    return numbers


def _parse_own(item: Any, truth: LabelledDocument) -> tuple[Passage, list[Candidate]]:
    document = docred.parse_document(item)
    if len(document.passage.words) != len(truth.passage.words):
        raise FactmillError("its 'sents' are not the labelled document's words")
    labels = zip(document.labels or (), item.get("labels") or (), strict=True)
    return document.passage, [_candidate(label, fields) for label, fields in labels]


def _candidate(label: Label, fields: dict[str, Any]) -> Candidate:
    score = fields.get("score", 0.0)
    if type(score) not in (int, float):
        raise FactmillError(f"'score' must be a number, not {score!r:.40}")
    return Candidate(label.subject, label.relation, label.object, score, label.evidence)


def _distinct(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Of a triple's repeats the first counts, as in the official scorer."""
    return list({candidate[:3]: candidate for candidate in reversed(candidates)}.values())[::-1]
