"""Where a KB's files live. Names are POSIX paths relative to the KB."""

import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from factmill.schemas.errors import FactmillError

LOCK_FILE = "writer.lock"
WORK = "work"
_PARTIAL_NAME = re.compile(r"\.[0-9a-f]{32}\.partial")


class Storage(Protocol):
    @property
    def location(self) -> str:
        """The KB's absolute path or URL."""

    @property
    def cache(self) -> Path:
        """The folder on this machine for derived files, such as `kb.duckdb`."""

    def is_unused(self) -> bool:
        """Whether nothing is here but what a writer leaves before its first manifest."""

    def sizes(self, folder: str) -> dict[str, int]:
        """Every file below a folder, with its size in bytes."""

    def exists(self, name: str) -> bool: ...

    def read(self, name: str) -> bytes | None:
        """A small file's content, or None if there is no such file."""

    def fetch(self, names: Iterable[str], scratch: Path) -> list[Path]:
        """Paths on this machine to read files from. Remote files are copied into `scratch`."""

    def create(self, name: str) -> AbstractContextManager[Path]:
        """A path to write to. The file appears under its name, whole, when the block ends."""

    def scratch(self) -> AbstractContextManager[Path]:
        """A folder with room to spill into, which is removed when the block ends."""

    def replace(self, name: str, content: bytes, *, expected: bytes | None) -> None:
        """Replace a small file in one step, provided that it still holds `expected`."""

    def delete(self, names: Iterable[str]) -> None: ...

    def clear(self, folder: str) -> None:
        """Delete a folder with all that is in it."""

    def lock(self) -> AbstractContextManager[None]:
        """Be the only writer, or refuse. A dead writer's lock does not count."""


def open_storage(location: str | os.PathLike[str]) -> Storage:
    location = os.fspath(location)
    if location.startswith("s3://"):
        from factmill.kb.s3 import S3Storage  # boto3 is optional, and slow to import

        return S3Storage(location.rstrip("/"))
    if "://" in location:
        raise FactmillError(f"a KB lives in a folder or at an s3:// URL, not at {location}")
    return FolderStorage(Path(location).expanduser().resolve())


def move_into(storage: Storage, path: Path, name: str) -> str:
    """Give a file from the scratch folder its place in the KB."""
    with storage.create(name) as target:
        shutil.move(path, target)
    return name


def second_writer(storage: Storage) -> FactmillError:
    return FactmillError(f"another process is writing to {storage.location}: wait for it to end")


@dataclass(frozen=True)
class FolderStorage:
    root: Path

    @property
    def location(self) -> str:
        return str(self.root)

    @property
    def cache(self) -> Path:
        return self.root

    def is_unused(self) -> bool:
        if not self.root.exists():
            return True
        return self.root.is_dir() and all(
            path.name == LOCK_FILE or _PARTIAL_NAME.fullmatch(path.name)
            for path in self.root.iterdir()
        )

    def sizes(self, folder: str) -> dict[str, int]:
        sizes = {}
        for parent, _, names in os.walk(self.root / folder):
            for path in (Path(parent, name) for name in names):
                with suppress(FileNotFoundError):  # A dead driver's worker may still be renaming.
                    sizes[path.relative_to(self.root).as_posix()] = path.lstat().st_size
        return sizes

    def exists(self, name: str) -> bool:
        return (self.root / name).exists()

    def read(self, name: str) -> bytes | None:
        try:
            return (self.root / name).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def fetch(self, names: Iterable[str], scratch: Path) -> list[Path]:
        return [self.root / name for name in names]

    @contextmanager
    def create(self, name: str) -> Iterator[Path]:
        target = self.root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{uuid.uuid4().hex}.partial")
        try:
            yield partial
            with partial.open("r+b") as written:
                os.fsync(written.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        # Inside the KB, so that the next commit collects what a killed process leaves.
        (self.root / WORK).mkdir(exist_ok=True)
        with TemporaryDirectory(dir=self.root / WORK, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def replace(self, name: str, content: bytes, *, expected: bytes | None) -> None:
        if self.read(name) != expected:
            raise second_writer(self)
        with self.create(name) as path:
            path.write_bytes(content)

    def delete(self, names: Iterable[str]) -> None:
        for name in names:
            path = self.root / name
            path.unlink(missing_ok=True)
            with suppress(OSError):  # Stops at the first folder that is not empty.
                for folder in Path(name).parents[:-1]:
                    (self.root / folder).rmdir()

    def clear(self, folder: str) -> None:
        shutil.rmtree(self.root / folder, ignore_errors=True)

    @contextmanager
    def lock(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self.root.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.root / LOCK_FILE).acquire(timeout=0)
        except Timeout:
            raise second_writer(self) from None
        with held:
            yield
