"""Telling a file's form: by its suffix, and for JSON and nameless files by how they start."""

import codecs
import re

from factmill.pipeline.sources import tables
from factmill.pipeline.sources.dumps import Dump
from factmill.pipeline.sources.files import File, Listing
from factmill.pipeline.sources.options import ReadOptions
from factmill.pipeline.sources.protocols import Source
from factmill.pipeline.sources.rows import NOT_UTF8
from factmill.pipeline.sources.text_files import READERS, TextFiles
from factmill.schemas.errors import FactmillError

_JSON = (".jsonl", ".ndjson", ".json")
_DELIMITED = (".csv", ".tsv")
_PARQUET = (".parquet", ".pq")
SUFFIXES = (".xml", *READERS, *_JSON, *_DELIMITED, *_PARQUET)

_DUMP_INDEX = re.compile(r"multistream-index\d*\.txt")
_DUMP_START = re.compile(rb"(?:<[?!][^>]*+>\s*+)*+<mediawiki")
_WIKIEXTRACTOR_PART = re.compile(r"wiki_\d+")
_XML_PER_TEXT = 4
"""A byte of a dump costs this many times less to read than a byte of text: most is passed over."""


def file_sources(listing: Listing, options: ReadOptions, shard_bytes: int) -> list[Source]:
    """A source for each dump and table, and one for all text files and files of no known form."""
    sources: list[Source] = []
    loose = []
    for file in listing.files:
        if _DUMP_INDEX.search(file.name):
            continue
        if file.suffix in READERS:
            loose.append(file)
            if listing.is_single_file:
                _check_encoding(file, file.head())
        elif source := _open(file, options, shard_bytes, was_named=listing.is_single_file):
            sources.append(source)
        else:
            loose.append(file)
    if not sources and not any(file.suffix in READERS for file in loose):
        if listing.files and not loose:
            return []
        found = "is not of a form" if listing.is_single_file else "has no documents in a form"
        raise FactmillError(f"{listing.location} {found} that factmill reads: {' '.join(SUFFIXES)}")
    if loose:
        sources.append(TextFiles(location=listing.location, files=loose, shard_bytes=shard_bytes))
    return sources


def _open(file: File, options: ReadOptions, shard_bytes: int, *, was_named: bool) -> Source | None:
    suffix = file.suffix
    if not (was_named or suffix in SUFFIXES or _WIKIEXTRACTOR_PART.fullmatch(file.stem)):
        return None
    head = file.head()
    start = head.removeprefix(codecs.BOM_UTF8).lstrip()
    read: tables.RowReader
    if not start and suffix in SUFFIXES:
        return _without_rows(file, was_named)
    if _DUMP_START.match(start) or (suffix == ".xml" and was_named):
        _check_encoding(file, head[:100])
        return Dump.open(file, head, options, shard_bytes * _XML_PER_TEXT)
    if suffix in _PARQUET or head.startswith(b"PAR1\x15"):
        read = tables.parquet
    elif suffix in _DELIMITED:
        _check_encoding(file, head)
        read = tables.delimited
    elif suffix in _JSON or re.match(rb'(?:\[\s*)?\{\s*"', start):
        _check_encoding(file, head[:100])
        read = tables.json_array if start.startswith(b"[") else tables.json_lines
    else:
        return None
    table = tables.Table(file=file, read=read, options=options, shard_bytes=shard_bytes)
    return table if table.has_rows() else _without_rows(file, was_named)


def _without_rows(file: File, was_named: bool) -> Source | None:
    """An empty part among others is harmless, but an empty input is likely a failed export."""
    if was_named:
        raise FactmillError(f"{file.location} holds no documents")
    return None


def _check_encoding(file: File, head: bytes) -> None:
    try:
        codecs.utf_8_decode(head)  # Lets the head end in the middle of a character.
    except UnicodeDecodeError as error:
        line = head.count(b"\n", 0, error.start) + 1
        raise FactmillError(f"{file.location}, line {line}, is {NOT_UTF8}") from None
