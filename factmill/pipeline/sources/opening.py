"""From what a user gives to sources."""

import os
from typing import Any

from factmill.pipeline.sources.dumps import Dump
from factmill.pipeline.sources.files import find_files
from factmill.pipeline.sources.options import ReadOptions
from factmill.pipeline.sources.protocols import Source


def open_sources(inputs: Any, options: ReadOptions, *, shard_bytes: int = 16 << 20) -> list[Source]:
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    files = [file for path in paths for file in find_files(os.fspath(path))[0]]
    return [Dump.open(file, options, shard_bytes) for file in files]
