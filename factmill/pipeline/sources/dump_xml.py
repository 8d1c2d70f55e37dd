"""The XML of MediaWiki's exports, schemas 0.3 to 0.11.

A `<` in a page's text is always escaped, so pages and revisions are found by searching bytes. That
works from the middle of a file, where an XML parser cannot start, and is several times faster.
"""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_PAGE, _PAGE_END = b"<page>", b"</page>"
_REVISION, _REVISION_END = b"<revision>", b"</revision>"
_DUMP_END = b"</mediawiki>"
_TAIL_BYTES = 4096
_TEXT = re.compile(rb"<text(\s[^>]*)?>")
_REVISION_ID = re.compile(rb"<revision>\s*<id>\s*(\d{1,18})")
_CHARACTER_REFERENCE = re.compile(rb"&(?:#\w+|apos);")


class RawPage(NamedTuple):
    head: bytes
    """All before the first revision."""
    revision: bytes
    """The newest."""


class UnfinishedDumpError(Exception):
    """The XML stops before its closing tag."""


def raw_pages(chunks: Iterable[tuple[bytes, bool]]) -> Iterator[RawPage]:
    """The pages that start in a range. Each chunk comes with whether it is still in that range.

    Memory holds a chunk and two revisions, however long a page's history is.
    """
    stream = _Stream(iter(chunks))
    while stream.skip_to_own_page():
        tag, head = stream.read_until(_REVISION, _PAGE_END)
        newest = b""
        while tag == _REVISION:
            revision = _REVISION + stream.read_until(_REVISION_END)[1]
            if (revision_id(revision) or 0) >= (revision_id(newest) or 0):
                newest = revision
            tag, _ = stream.read_until(_PAGE_END, _REVISION)
        yield RawPage(head, newest)


def element(xml: bytes, name: str) -> str | None:
    """The text of the first element of a name."""
    match = re.search(rb"<%b(?:\s[^>]*)?>([^<]*)" % name.encode(), xml)
    return unescape(match[1]).strip() if match else None


def attribute(xml: bytes, tag: str, name: str) -> str | None:
    match = re.search(rb"""<%b\b[^>]*?\s%b=(["'])(.*?)\1""" % (tag.encode(), name.encode()), xml)
    return unescape(match[2]) if match else None


def revision_id(revision: bytes) -> int | None:
    match = _REVISION_ID.match(revision)
    return int(match[1]) if match else None


def revision_text(revision: bytes) -> str | None:
    """None if the dump withholds it, as a stub dump does."""
    tag = _TEXT.search(revision)
    if not tag or tag[0].endswith(b"/>"):
        return None if not tag or re.search(rb'\s(id=|deleted|bytes="[1-9])', tag[0]) else ""
    escaped = revision[tag.end() : revision.rfind(b"</text>")]
    if escaped.startswith(b"<![CDATA["):
        escaped = escaped[len(b"<![CDATA[") : -len(b"]]>")]
    if b"\r" in escaped:
        escaped = escaped.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return unescape(escaped)


def unescape(escaped: bytes) -> str:
    escaped = _CHARACTER_REFERENCE.sub(_character, escaped)
    escaped = escaped.replace(b"&lt;", b"<").replace(b"&gt;", b">").replace(b"&quot;", b'"')
    return escaped.replace(b"&amp;", b"&").decode(errors="replace")


def _character(reference: re.Match[bytes]) -> bytes:
    return html.unescape(reference[0].decode()).replace("&", "&amp;").encode()


class _Stream:
    def __init__(self, chunks: Iterator[tuple[bytes, bool]]) -> None:
        self._chunks = chunks
        self._buffer = b""
        self._tail = b""
        self._position = 0
        self._beyond = 0  # How many bytes at the buffer's end lie past the range.

    def skip_to_own_page(self) -> bool:
        while True:
            own_end = len(self._buffer) - self._beyond
            start = self._buffer.find(_PAGE, self._position)
            if 0 <= start < own_end:
                self._position = start + len(_PAGE)
                return True
            if self._beyond >= len(_PAGE):
                return False
            self._position = max(self._position, len(self._buffer) - len(_PAGE))
            if not self._fill():
                # The last range may hold only the end of the closing tag, or nothing.
                if _DUMP_END in self._tail or _DUMP_END.endswith(self._tail.rstrip()):
                    return False
                raise UnfinishedDumpError

    def read_until(self, *tags: bytes) -> tuple[bytes, bytes]:
        """The next of some tags, and what stands before it."""
        pattern = re.compile(b"|".join(tags))
        searched = 0
        while not (match := pattern.search(self._buffer, self._position + searched)):
            searched = max(len(self._buffer) - self._position - len(_REVISION_END), 0)
            if not self._fill():
                raise UnfinishedDumpError
        content = self._buffer[self._position : match.start()]
        self._position = match.end()
        return match[0], content

    def _fill(self) -> bool:
        chunk, is_own = next(self._chunks, (b"", False))
        self._buffer = self._buffer[self._position :] + chunk
        self._tail = (self._tail + chunk[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        self._position = 0
        self._beyond += 0 if is_own else len(chunk)
        return bool(chunk)
