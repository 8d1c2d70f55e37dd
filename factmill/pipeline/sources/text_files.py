"""Text and Markdown files, each of which is one document."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from factmill.pipeline.sources.carried import shard_key
from factmill.pipeline.sources.files import File
from factmill.pipeline.sources.protocols import CutShortError, Shard
from factmill.pipeline.sources.rows import MAX_TEXT_BYTES, NOT_UTF8, TOO_LONG
from factmill.schemas.documents import Content, Page
from factmill.schemas.errors import FactmillError
from factmill.workers.markdown import content_from_markdown
from factmill.workers.plain_text import content_from_text

READERS = {
    ".txt": content_from_text,
    ".text": content_from_text,
    ".md": content_from_markdown,
    ".markdown": content_from_markdown,
}
_FILE_OVERHEAD = 4000


@dataclass(frozen=True)
class TextFile:
    file: File

    def page(self) -> Page:
        try:
            content = self._content()
        except (FactmillError, CutShortError, OSError) as error:
            return self.skipped(str(error))
        if not content.text:
            return self.skipped("no text")
        page = dataclasses.replace(self._identity(), content=content)
        if content.headings and content.headings[0].start == 0:
            return dataclasses.replace(page, title=content.text[: content.headings[0].end])
        return page

    def skipped(self, reason: str) -> Page:
        return dataclasses.replace(self._identity(), skip_reason=reason)

    def _identity(self) -> Page:
        title = self.file.stem.replace("_", " ")
        return Page(doc_id=self.file.name, title=title, location=self.file.location)

    def _content(self) -> Content:
        if self.file.suffix not in READERS:
            raise FactmillError("no documents in a form that factmill reads")
        with self.file.open() as stream:
            data = stream.read(MAX_TEXT_BYTES + 1)
        if len(data) > MAX_TEXT_BYTES:
            raise FactmillError(TOO_LONG)
        try:
            return READERS[self.file.suffix](data.decode())
        except UnicodeDecodeError:
            raise FactmillError(NOT_UTF8) from None


@dataclass(frozen=True)
class TextShard:
    files: Sequence[File]

    @property
    def key(self) -> str:
        return shard_key([file.fingerprint for file in self.files])

    def records(self) -> Iterator[TextFile]:
        return map(TextFile, self.files)


@dataclass(frozen=True, kw_only=True)
class TextFiles:
    location: str
    files: Sequence[File]
    shard_bytes: int
    language = None
    in_memory = False

    def shards(self) -> Iterator[Shard]:
        start = filled = 0
        for end, file in enumerate(self.files, 1):
            filled += file.size + _FILE_OVERHEAD
            if filled >= self.shard_bytes or end == len(self.files):
                yield TextShard(self.files[start:end])
                start, filled = end, 0
