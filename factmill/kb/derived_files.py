"""What the files that are derived from a generation share: a key, a lock and a place to grow."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from factmill.kb.manifest import Generation
from factmill.schemas.keys import content_key

TRIPLE_STORE = "kb.oxigraph"


def generation_key(generation: Generation) -> str:
    """Numbers come round again after a rollback or a new build, so derived files go by content."""
    return content_key(generation)


def can_write(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


@contextmanager
def deriving(path: Path) -> Iterator[Path]:
    """Be the only process that derives `path`. Gives an empty folder on the same file system."""
    from filelock import FileLock  # Slow to import, and most readers find nothing to derive.

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        scratch = path.with_name(f".{path.name}.scratch")
        shutil.rmtree(scratch, ignore_errors=True)  # Left by a process that was killed.
        scratch.mkdir()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
