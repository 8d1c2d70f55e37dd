"""Local files: writing them whole, and telling them apart."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from factmill.schemas.errors import FactmillError

FilePath = str | PathLike[str]


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A path to write to. The file appears under its name when the block ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def check_output(out: FilePath, others: Iterable[FilePath]) -> None:
    if Path(out).is_dir():
        raise FactmillError(f"{out} is a folder: give a file's name to write to")
    if Path(out).resolve() in {Path(other).resolve() for other in others}:
        raise FactmillError(f"{out} would be overwritten: write to another file")


def file_digest(*paths: Path) -> str:
    """The SHA-256 of the files, laid end to end."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
