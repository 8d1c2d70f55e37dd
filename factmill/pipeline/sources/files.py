"""Files on a disk or in an object store."""

import bz2
import fnmatch
import gzip
import io
import lzma
import posixpath
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import quote

import pyarrow as pa
from pyarrow import fs

from factmill.kb.manifest import MANIFEST_FILE
from factmill.pipeline.sources.protocols import CutShortError
from factmill.schemas.errors import FactmillError

HEAD_BYTES = 1 << 16
READ_BYTES = 1 << 20
"""Each read of an object store is a request."""

_DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    ".bz2": bz2.open,
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".zst": lambda raw: io.BufferedReader(pa.CompressedInputStream(raw, "zstd")),
}
# Wikimedia names a dump's parts like `pages-articles1.xml-p1p41242.bz2`.
_PAGE_RANGE = re.compile(r"-p\d+p\d+$")
_WILDCARD = re.compile(r"[*?\[]")


@dataclass(frozen=True, kw_only=True)
class File:
    filesystem: fs.FileSystem
    path: str
    location: str
    """The absolute path, or the URL without any credentials."""
    name: str
    """The path within the input: below the folder, or below a glob's fixed part."""
    size: int
    modified: int | None

    @property
    def compression(self) -> str | None:
        suffix = posixpath.splitext(self.path)[1].lower()
        return suffix if suffix in _DECOMPRESSORS else None

    @property
    def stem(self) -> str:
        return self._split_name()[0]

    @property
    def suffix(self) -> str:
        """What says the form: `.xml` for `a.XML.bz2`."""
        return _PAGE_RANGE.sub("", self._split_name()[1].lower())

    @property
    def fingerprint(self) -> tuple[object, ...]:
        return self.location, self.name, self.size, self.modified

    def open_raw(self) -> pa.NativeFile:
        return self.filesystem.open_input_file(self.path)

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The decompressed bytes. Reading past a cut in them raises CutShortError."""
        with self.open_raw() as raw:
            try:
                stream = io.BufferedReader(raw, min(self.size + 1, READ_BYTES))
                yield _DECOMPRESSORS[self.compression](stream) if self.compression else stream
            except EOFError:
                raise CutShortError(f"{self.location} is cut short") from None
            except (OSError, zlib.error, lzma.LZMAError) as error:
                raise FactmillError(f"cannot read {self.location}: {error}") from error

    @contextmanager
    def open_text(self, newline: str | None) -> Iterator[IO[str]]:
        """Bytes that are not UTF-8 become surrogates, so that they spoil only their own row."""
        with self.open() as stream:
            yield io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline)

    def head(self) -> bytes:
        """The first bytes, decompressed."""
        head = b""
        try:
            with self.open() as stream:
                while len(head) < HEAD_BYTES and (chunk := stream.read1(HEAD_BYTES)):
                    head += chunk
        except CutShortError as error:
            if not head:
                raise FactmillError(str(error)) from None
        return head

    def _split_name(self) -> tuple[str, str]:
        name = posixpath.basename(self.name)
        return posixpath.splitext(name[: -len(self.compression)] if self.compression else name)


class Listing(NamedTuple):
    location: str
    files: list[File]
    is_single_file: bool


def find_files(given: str) -> Listing:
    """The files of a path, URL, folder or glob, in order."""
    try:
        filesystem, path, scheme = _resolve(given)
        info = filesystem.get_file_info(path)
        if info.is_file:
            root, found = posixpath.dirname(path), [info]
        elif info.type == fs.FileType.Directory:
            root, found = path, _matching(filesystem, path, ["**"])
        elif _WILDCARD.search(path):
            root = _fixed_folder(filesystem, path)
            found = _matching(filesystem, root, path[len(root) :].lstrip("/").split("/"))
        else:
            raise FactmillError(f"there is no file or folder {(scheme + path)[:300]!r}")
    except (OSError, ValueError) as error:
        message = f"cannot read {given[:300]!r}: {error}"
        raise FactmillError(re.sub(r"://[^/]*@", "://", message)) from None  # No credentials.
    files = [
        File(
            filesystem=filesystem,
            path=entry.path,
            location=scheme + entry.path,
            name=unicodedata.normalize("NFC", entry.path.removeprefix(root).lstrip("/")),
            size=entry.size,
            modified=entry.mtime_ns,
        )
        for entry in found
    ]
    return Listing(scheme + path, sorted(files, key=lambda file: file.path), info.is_file)


def _resolve(given: str) -> tuple[fs.FileSystem, str, str]:
    """The file system, the path in it, and what goes before that path in a location."""
    scheme, is_url, _ = given.partition("://")
    if not is_url:
        return fs.LocalFileSystem(), _absolute(Path(given).expanduser()).as_posix(), ""
    if scheme in ("http", "https"):
        raise FactmillError(
            "factmill reads files and object stores: download the web address first"
        )
    filesystem, path = fs.FileSystem.from_uri(quote(given, safe="/:@%?&="))
    return filesystem, path.rstrip("/"), "" if scheme == "file" else f"{scheme}://"


def _absolute(path: Path) -> Path:
    """A link to a file keeps its own name, which says the form."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _fixed_folder(filesystem: fs.FileSystem, glob: str) -> str:
    """The folder that a glob starts from. A real folder's name may hold brackets."""
    folder = posixpath.dirname(glob)
    while (
        _WILDCARD.search(folder) and filesystem.get_file_info(folder).type == fs.FileType.NotFound
    ):
        folder = posixpath.dirname(folder)
    return folder


def _matching(filesystem: fs.FileSystem, folder: str, pattern: list[str]) -> list[fs.FileInfo]:
    """The files below a folder that fit a glob's parts. Hidden ones and KBs are passed over."""
    part, *rest = pattern
    found = _matching(filesystem, folder, rest) if part == "**" and rest else []
    entries = filesystem.get_file_info(fs.FileSelector(folder, allow_not_found=True))
    if {MANIFEST_FILE, "generations"} <= {entry.base_name for entry in entries}:
        return []
    for entry in entries:
        if entry.base_name.startswith(".") or not fnmatch.fnmatchcase(entry.base_name, part):
            continue
        if entry.is_file and not rest:
            found.append(entry)
        elif entry.type == fs.FileType.Directory and (rest or part == "**"):
            found += _matching(filesystem, entry.path, pattern if part == "**" else rest)
    return found
