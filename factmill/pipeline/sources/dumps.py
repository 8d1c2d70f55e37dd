"""MediaWiki dumps. Plain and bz2 files are read by byte range, others from the start."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Self

from factmill.pipeline.sources import bzip2, dump_xml
from factmill.pipeline.sources.carried import carry, shard_key
from factmill.pipeline.sources.files import READ_BYTES, File
from factmill.pipeline.sources.options import ReadOptions
from factmill.pipeline.sources.protocols import CutShortError, Shard
from factmill.pipeline.sources.wiki import Article, Wiki
from factmill.schemas.errors import FactmillError

_BZ2_RATIO = 4


@dataclass(frozen=True, kw_only=True)
class Dump:
    file: File
    wiki: Wiki
    options: ReadOptions
    shard_bytes: int
    """Of XML."""
    in_memory = False

    @classmethod
    def open(cls, file: File, head: bytes, options: ReadOptions, shard_bytes: int) -> Self:
        header, *revisions = head.split(b"<revision>")
        if b"<mediawiki" not in header:
            raise FactmillError(
                f"{file.location} is not a MediaWiki dump, the one kind of XML read"
            )
        texts = [dump_xml.revision_text(revision) for revision in revisions if b"<text" in revision]
        if None in texts and not any(texts):
            raise FactmillError(
                f"{file.location} is a stub dump, which has no text: use a pages-articles dump"
            )
        wiki = Wiki.from_header(header.partition(b"<page>")[0], file.stem)
        return cls(file=file, wiki=wiki, options=options, shard_bytes=shard_bytes)

    @property
    def location(self) -> str:
        return self.file.location

    @property
    def language(self) -> str | None:
        return self.wiki.site.language

    def shards(self) -> Iterator[Shard]:
        if self.file.compression not in (None, ".bz2"):
            articles = self.articles(self._chunks_from_start())
            yield from carry(((a, len(a.raw.revision)) for a in articles), self.shard_bytes)
            return
        size = self.file.size
        count = -(-size * (_BZ2_RATIO if self.file.compression else 1) // self.shard_bytes)
        for start, end in pairwise(size * number // count for number in range(count + 1)):
            yield DumpRange(self, start, end)

    def articles(self, chunks: Iterator[tuple[bytes, bool]]) -> Iterator[Article]:
        try:
            for raw in dump_xml.raw_pages(chunks):
                if self.wiki.is_article(raw.head):
                    yield Article(raw, self.wiki, self.location, self.options)
        except dump_xml.UnfinishedDumpError:
            raise CutShortError(
                f"{self.location} is cut short: it ends at byte {self.file.size:,}, "
                "before its closing tag"
            ) from None
        except bzip2.DamagedBlockError as error:
            raise FactmillError(f"cannot read {self.location}: {error}") from None

    def _chunks_from_start(self) -> Iterator[tuple[bytes, bool]]:
        with self.file.open() as stream:
            # Unlike `read`, `read1` hands over what came before a cut.
            for chunk in iter(partial(stream.read1, READ_BYTES), b""):
                yield chunk, True


@dataclass(frozen=True)
class DumpRange:
    """The pages that start in a range of a file's bytes, or in the bz2 blocks that start there."""

    dump: Dump
    start: int
    end: int

    @property
    def key(self) -> str:
        return shard_key(self.dump.file.fingerprint, self.dump.options, self.start, self.end)

    def records(self) -> Iterator[Article]:
        return self.dump.articles(self._chunks())

    def _chunks(self) -> Iterator[tuple[bytes, bool]]:
        with self.dump.file.open_raw() as raw:
            if self.dump.file.compression:
                for start, block in bzip2.blocks(raw, self.start):
                    yield block, start < self.end
                return
            raw.seek(self.start)
            while (left := self.end - raw.tell()) > 0 and raw.tell() < raw.size():
                yield raw.read(min(left, READ_BYTES)), True
            while chunk := raw.read(READ_BYTES):
                yield chunk, False
