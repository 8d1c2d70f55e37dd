"""What the pipeline asks of an input: a source is cut into shards, and a shard holds records."""

from collections.abc import Iterator
from typing import Protocol

from factmill.schemas.documents import Page


class CutShortError(Exception):
    """The input ends early. Raised after the last whole record; the message says where."""


class Record(Protocol):
    """A page, row or file that is not parsed yet, so that listing records is cheap and safe."""

    def page(self) -> Page:
        """Parse it. Content that cannot be read gives a page with a `skip_reason`."""

    def skipped(self, reason: str) -> Page:
        """The record's identity alone, for when `page` crashes or hangs a worker."""


class Shard(Protocol):
    """One task's share of a source. It is picklable, and reads its own bytes where it can."""

    @property
    def key(self) -> str:
        """Changes whenever the pages might: with the input's content, the range or the options."""

    def records(self) -> Iterator[Record]: ...


class Source(Protocol):
    @property
    def location(self) -> str:
        """The absolute path or URL, or a description of data in memory."""

    @property
    def language(self) -> str | None:
        """The language that the input declares, if it declares one."""

    @property
    def in_memory(self) -> bool:
        """Whether only the calling process can list the shards. Other sources are picklable."""

    def shards(self) -> Iterator[Shard]:
        """Cut the source up, lazily, and the same way each time."""
