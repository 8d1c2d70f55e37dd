"""From what a user gives to sources."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from factmill.pipeline.sources.files import find_files
from factmill.pipeline.sources.forms import file_sources
from factmill.pipeline.sources.memory import IN_MEMORY, ArrowItems, Items, is_arrow
from factmill.pipeline.sources.options import ReadOptions
from factmill.pipeline.sources.protocols import Source
from factmill.pipeline.sources.rows import check_columns
from factmill.schemas.errors import FactmillError

SHARD_BYTES = 4 << 20
"""Of text: about half a second of reading."""

_ITEMS_CHECKED = 100
_PATH = re.compile(r"[^\s。]*|[^\n]{0,1000}\.[a-zA-Z]\w{0,8}|(?:[.~]*/|\w+:[/\\])[^\n]*")
_SENTENCE = re.compile(r"\n|。|[.!?][\"”)]?\s*$|^(?:\s*+[^\s/\\]++\s){6}")


def open_sources(
    inputs: Any, options: ReadOptions, *, shard_bytes: int = SHARD_BYTES
) -> list[Source]:
    """Check the inputs, reading only their heads.

    `inputs` is a path, glob or URL, or several; or an Arrow table; or texts or mappings.
    """
    if isinstance(inputs, str | os.PathLike | Mapping):
        if isinstance(inputs, str) and _is_prose(inputs):
            raise FactmillError(f"there is no file {inputs[:60]!r}: give texts as a list")
        inputs = [inputs]
    if isinstance(inputs, bytes) or not (is_arrow(inputs) or isinstance(inputs, Iterable)):
        raise FactmillError(f"cannot read {type(inputs).__name__}: give paths, texts or a table")
    items = ArrowItems(inputs) if is_arrow(inputs) else inputs
    head = list(islice(items, _ITEMS_CHECKED))
    if isinstance(items, Iterator):
        items = chain(head, items)
    if not head:
        raise FactmillError("there is no input to read")
    if not is_arrow(inputs) and _are_paths(head):
        return _open_paths(items, options, shard_bytes)
    if isinstance(head[0], Mapping):
        check_columns(tuple(map(str, head[0])), options, IN_MEMORY)
    elif not any(isinstance(item, str | Mapping) for item in head):
        raise FactmillError(f"cannot read {type(head[0]).__name__} items: give texts or dicts")
    return [Items(items=items, options=options, shard_bytes=shard_bytes)]


def _open_paths(paths: Iterable[Any], options: ReadOptions, shard_bytes: int) -> list[Source]:
    sources = []
    seen: set[str] = set()
    for path in paths:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise FactmillError(f"{path!r:.60} is not a path")
        listing = find_files(os.fspath(path))
        files = [file for file in listing.files if file.location not in seen]
        if files or not listing.files:
            sources += file_sources(listing._replace(files=files), options, shard_bytes)
        seen.update(file.location for file in files)
    if not sources:
        raise FactmillError("that is a dump's index: give the dump itself, which needs no index")
    return sources


def _are_paths(items: list[Any]) -> bool:
    """Strings are paths unless one reads as prose, so that a mistyped path is never a text."""
    if not all(isinstance(item, str | os.PathLike) for item in items):
        return False
    prose = [item for item in items if isinstance(item, str) and _is_prose(item)]
    files = [item for item in items if not isinstance(item, str) or os.path.isfile(item)]  # noqa: PTH113
    if prose and files:
        raise FactmillError(
            f"{os.fspath(files[0])!r} is a path, but there is no file {prose[0][:60]!r}: "
            "give either paths or texts"
        )
    return not prose


def _is_prose(string: str) -> bool:
    looks_it = _SENTENCE.search(string) and not _PATH.fullmatch(string)
    return bool(looks_it) and not os.path.exists(string)  # noqa: PTH110
