"""One row of a table or JSON file, as a page."""

import dataclasses
import functools
import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from factmill.pipeline.sources.options import ReadOptions
from factmill.schemas.docred import LabelledDocument, parse_document
from factmill.schemas.documents import Content, Page
from factmill.schemas.errors import FactmillError
from factmill.schemas.keys import content_key
from factmill.workers.annotated import annotated_content
from factmill.workers.plain_text import content_from_text

MAX_TEXT_BYTES = 32 << 20
TOO_LONG = f"over {MAX_TEXT_BYTES >> 20} MB of text"
CONTENT_ID_PREFIX = "text:"
"""Starts the id that a row without one gets from its text. Rows that share it are copies."""
NOT_UTF8 = "not UTF-8 text: save it as UTF-8"

_USUAL_NAMES = {
    "text": ("text", "content", "contents", "body", "article", "document", "passage", "abstract"),
    "id": ("id", "docid", "documentid", "pageid", "articleid"),
    "title": ("title", "headline", "name"),
    "url": ("url",),
}
_UNDECODED = re.compile("[\udc80-\udcff]")


class Columns(NamedTuple):
    text: str | None
    id: str | None
    title: str | None
    url: str | None


def find_columns(names: tuple[str, ...], options: ReadOptions) -> Columns:
    """The columns that were asked for, else those with the usual names, in any letter case."""
    return _columns(names, (options.text_column, options.id_column, options.title_column, None))


def check_columns(names: tuple[str, ...], options: ReadOptions, location: str) -> None:
    if is_docred(names):
        return
    columns = find_columns(names, options)
    listed = ", ".join(repr(name)[:40] for name in names[:20])
    for role in ("text", "id", "title"):
        wanted = getattr(options, f"{role}_column")
        if wanted and getattr(columns, role) is None:
            raise FactmillError(f"{location} has no column '{wanted}', only {listed}")
    if columns.text is None:
        raise FactmillError(f"{location} has the columns {listed}: name one with --text-column")


@dataclass(frozen=True)
class Row:
    fields: Mapping[str, Any]
    location: str
    options: ReadOptions

    def page(self) -> Page:
        try:
            content = self._content()
        except FactmillError as error:
            return self.skipped(str(error))
        if not content.text:
            return self.skipped("no text")
        return dataclasses.replace(self._identity(content.text), content=content)

    def skipped(self, reason: str) -> Page:
        return dataclasses.replace(self._identity(self.location), skip_reason=reason)

    def labelled_document(self) -> LabelledDocument:
        """For a row in DocRED's layout."""
        try:
            return parse_document(dict(self.fields))
        except FactmillError as error:
            raise FactmillError(f"{self.location}: {error}") from error

    def _content(self) -> Content:
        if is_docred(self.fields):  # A page has no labels, so faults in them do not matter.
            return annotated_content(parse_document({**self.fields, "labels": None}))
        column = find_columns(tuple(self.fields), self.options).text
        if column is None:
            raise FactmillError(f"no '{self.options.text_column or 'text'}' field")
        text = _as_text(self.fields[column])
        if any(isinstance(v, str) and _UNDECODED.search(v) for v in (text, *self.fields.values())):
            raise FactmillError(NOT_UTF8)
        if "?curid=" in self._label("url"):  # WikiExtractor escapes its text for HTML.
            text = html.unescape(text)
        text = content_from_text(text).text
        # A title may be repeated above the text. The models never see titles.
        return Content(text=text.removeprefix(self._label("title") + "\n"))

    def _identity(self, distinction: str) -> Page:
        title = self._label("title")
        doc_id = self._label("id") or CONTENT_ID_PREFIX + content_key(title, distinction)[:16]
        url = self._label("url") or None
        return Page(doc_id=doc_id, title=title or doc_id, location=self.location, url=url)

    def _label(self, role: str) -> str:
        value = self.fields.get(getattr(find_columns(tuple(self.fields), self.options), role))
        if isinstance(value, float):  # pandas makes floats of whole numbers, and NaN of blanks.
            value = None if value != value else int(value) if value.is_integer() else value
        label = "" if value is None else str(value)[:1000]
        return content_from_text(" ".join(label.split())).text


@dataclass(frozen=True)
class Unreadable:
    """A line or file that cannot be a document, kept so that `skipped` accounts for it."""

    location: str
    reason: str

    def page(self) -> Page:
        return self.skipped(self.reason)

    def skipped(self, reason: str) -> Page:
        return Page(doc_id=self.location, title="", location=self.location, skip_reason=reason)


def sized_row(item: object, location: str, options: ReadOptions) -> tuple[Row | Unreadable, int]:
    """A row from a text or a mapping, with only the fields that are read, and its size."""
    if isinstance(item, str):
        item = {options.text_column or "text": item}
    if not isinstance(item, Mapping):
        return Unreadable(location, f"{type(item).__name__}, not a text or an object"), 0
    names = tuple(name for name in item if isinstance(name, str))
    used = [*find_columns(names, options), *(["sents", "vertexSet", "labels"] * is_docred(names))]
    fields = {name: item[name] for name in used if name in names}
    size = sum(len(value if isinstance(value, str) else repr(value)) for value in fields.values())
    if size > MAX_TEXT_BYTES:
        return Unreadable(location, TOO_LONG), 0
    return Row(fields, location, options), size


def is_docred(names: Mapping[str, Any] | tuple[str, ...]) -> bool:
    return "vertexSet" in names and "sents" in names


def _as_text(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        value = value.decode(errors="surrogateescape")
    if isinstance(value, list):
        return "\n\n".join(map(_as_text, value))
    if not isinstance(value, str):
        raise FactmillError(f"its text is of type {type(value).__name__}")
    return value


@functools.lru_cache(256)
def _columns(names: tuple[str, ...], wanted: tuple[str | None, ...]) -> Columns:
    by_key = {_key(name): name for name in reversed(names)}

    def find(given: str | None, usual: tuple[str, ...]) -> str | None:
        if given:
            return given if given in names else by_key.get(_key(given))
        found = (by_key[key] for key in usual if key in by_key)
        return next((name for name in found if name not in wanted), None)

    return Columns(*map(find, wanted, _USUAL_NAMES.values()))


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", content_from_text(name).text).casefold()
