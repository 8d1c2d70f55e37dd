"""Writing training data, in documents that `train` takes."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa

from factmill.schemas.docred import Label, LabelledDocument
from factmill.schemas.errors import FactmillError
from factmill.training.annotation.text import Text, assemble, supported
from factmill.training.files import MAX_WORDS, FilePath, written_whole


def within_limit(text: Text, warnings: list[str]) -> list[Text]:
    """The document, or even parts of it if it is too long to train on."""
    title = text.document.title
    if len(text.document.passage.words) <= MAX_WORDS:
        return [text]
    parts: list[Text] = []
    kept: set[Label] = set()
    for number, lines in enumerate(_even_runs([*map(len, text.sentences)]), start=1):
        words = [word for line in lines for word in text.sentences[line]]
        if len(words) > MAX_WORDS:
            raise FactmillError(f"{title!r} has a sentence of over {MAX_WORDS:,} words: split it")
        starts = {line: text.line_starts[line] for line in lines}
        mentions = [each for each in text.mentions if text.line_of(each.start) in lines]
        kept.update(supported(text.labels, {each.entity for each in mentions}, lines))
        parts.append(assemble(f"{title} ({number})", words, starts, mentions, text.document.labels))
    lost = len(set(text.labels) - kept)
    warnings.append(
        f"{title!r} has over {MAX_WORDS:,} words, and is cut into {len(parts)} parts"
        + (f", without the {lost:,} relations that span them" if lost else "")
    )
    return parts


def document_fields(document: LabelledDocument) -> dict[str, Any]:
    """DocRED's layout, as `parse_document` reads it."""
    passage = document.passage
    bounds = [*passage.sentence_starts, len(passage.words)]
    fields: dict[str, Any] = {
        "title": document.title,
        "sents": [passage.words[first:after] for first, after in pairwise(bounds)],
        "vertexSet": [
            [
                {
                    "name": name,
                    "sent_id": (sentence := passage.sentence_of(mention)),
                    "pos": [mention.start - bounds[sentence], mention.end - bounds[sentence]],
                    "type": mention.type,
                }
                for mention, name in zip(mentions, names, strict=True)
            ]
            for mentions, names in zip(passage.entities, document.names, strict=True)
        ],
    }
    if document.labels is not None:
        fields["labels"] = [
            {"h": h, "t": t, "r": r, "evidence": list(evidence)}
            for h, r, t, evidence in document.labels
        ]
    return fields


def write_documents(path: FilePath, documents: Iterable[LabelledDocument]) -> None:
    """One to a line, compressed if the file's name says so."""
    compression = None
    with suppress(TypeError, ValueError):
        compression = pa.Codec.detect(Path(path).name).name
    with (
        written_whole(Path(path)) as partial,
        pa.output_stream(str(partial.resolve()), compression, buffer_size=1 << 16) as file,
    ):
        file.write(b"[")
        for number, document in enumerate(documents):
            file.write((b",\n" if number else b"\n") + orjson.dumps(document_fields(document)))
        file.write(b"\n]\n")


def check_output(out: FilePath, others: Iterable[FilePath]) -> None:
    if Path(out).is_dir():
        raise FactmillError(f"{out} is a folder: give a file's name to write to")
    if Path(out).resolve() in {Path(other).resolve() for other in others}:
        raise FactmillError(f"{out} would be overwritten: write to another file")


def _even_runs(sizes: Sequence[int]) -> Iterator[range]:
    usual = sum(sizes) / math.ceil(sum(sizes) / MAX_WORDS)
    first = total = 0
    for number, size in enumerate(sizes):
        if total and size and (total >= usual or total + size > MAX_WORDS):
            yield range(first, number)
            first, total = number, 0
        total += size
    yield range(first, len(sizes))
