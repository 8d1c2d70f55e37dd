"""Files of documents in DocRED's layout: a JSON array or JSON Lines, plain or compressed."""

import codecs
import itertools
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from factmill.schemas.docred import LabelledDocument, document_fields, parse_document
from factmill.schemas.errors import FactmillError
from factmill.schemas.files import FilePath, written_whole

_CHUNK_BYTES = 1 << 16


class BrokenJsonError(FactmillError):
    """JSON is cut short or malformed. Raised after its last whole item."""


def stream_documents(path: FilePath) -> Iterator[LabelledDocument]:
    """A file's documents, up to the first malformed one."""
    with json_items(path) as items:
        for number, fields in enumerate(items, start=1):
            try:
                yield parse_document(fields)
            except FactmillError as error:
                raise FactmillError(f"document {number}: {error}") from error


def write_documents(path: FilePath, documents: Iterable[LabelledDocument]) -> None:
    """One to a line, in the form and the compression that the file's name says."""
    compression = None
    with suppress(TypeError, ValueError):
        compression = pa.Codec.detect(Path(path).name).name
    opening, joint, closing = ("", "\n", "\n") if _is_lines(path) else ("[\n", ",\n", "\n]\n")
    with (
        written_whole(Path(path)) as partial,
        pa.output_stream(str(partial.resolve()), compression, buffer_size=_CHUNK_BYTES) as file,
    ):
        file.write(opening.encode())
        for number, document in enumerate(documents):
            line = json.dumps(document_fields(document), ensure_ascii=False, separators=(",", ":"))
            file.write((joint + line if number else line).encode())
        file.write(closing.encode())


@contextmanager
def json_items(path: FilePath) -> Iterator[Iterator[Any]]:
    """The file's items, one at a time. Any error within the block gets the file's name."""
    if not Path(path).is_file():
        raise FactmillError(f"{path}: no such file")
    try:
        with pa.input_stream(str(Path(path).resolve())) as file:
            yield _read_lines(file) if _is_lines(path) else read_json_array(file)
    except (FactmillError, OSError) as error:
        raise FactmillError(f"{path}: {error}") from error


def read_json_array(file: IO[bytes]) -> Iterator[Any]:
    """The items of a JSON array, one at a time: the file is never held whole."""
    import ijson  # A machine that only trains, on JSON Lines, can do without it.

    start = file.read(_CHUNK_BYTES).removeprefix(codecs.BOM_UTF8)
    if not start.lstrip().startswith(b"["):
        raise FactmillError("expected a JSON array, in UTF-8; JSON Lines must be named .jsonl")
    chunks = itertools.chain([start], iter(lambda: file.read(_CHUNK_BYTES), b""))
    count = 0
    try:
        for item in ijson.items(ijson.from_iter(chunks), "item", use_float=True):
            yield item
            count += 1
    except (ijson.JSONError, EOFError, UnicodeDecodeError) as error:
        cause = str(error).partition("\n")[0]
        raise BrokenJsonError(f"the JSON breaks off after item {count}: {cause}") from error


def _read_lines(file: Any) -> Iterator[Any]:
    for number, line in enumerate(BufferedReader(file, _CHUNK_BYTES), start=1):
        if line.strip():
            try:
                yield json.loads(line)
            except ValueError as error:
                raise BrokenJsonError(f"line {number} is not JSON: {error}") from error


def _is_lines(path: FilePath) -> bool:
    return not {".jsonl", ".ndjson"}.isdisjoint(Path(path).suffixes)
