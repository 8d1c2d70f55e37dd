"""Documents as readers produce them and models describe them.

Offsets count code points of `Content.text`, and ends are exclusive.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int


class Link(NamedTuple):
    """A wikilink. `target` is a normalised title; a `#section` part is kept."""

    start: int
    end: int
    target: str


class Mention(NamedTuple):
    """A name in the text. Mentions with the same `entity` number name the same thing."""

    start: int
    end: int
    text: str
    type: str
    entity: int


class Candidate(NamedTuple):
    """A scored relation between two entities, with the numbers of its evidence sentences."""

    subject: int
    relation: str
    object: int
    margin: float
    evidence: Sequence[int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Annotation:
    """Words, sentences and entities that came with the input, and stand in for the tagger's."""

    words: Sequence[Span]
    sentences: Sequence[Span]
    mentions: Sequence[Mention]


@dataclass(frozen=True, slots=True, kw_only=True)
class Content:
    """Plain NFC text. Each paragraph, list item and heading is one line."""

    text: str
    links: Sequence[Link] = ()
    bold: Sequence[Span] = ()
    headings: Sequence[Span] = ()
    annotation: Annotation | None = None
    unknown_templates: Sequence[str] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    """One input record: a document if it has `content`, else a redirect or a skipped input."""

    doc_id: str
    title: str
    location: str
    """Where a person finds the record: a file, with a line or title."""
    wiki: str | None = None
    """The wiki's database name, such as `enwiki`. None outside dumps."""
    page_id: int | None = None
    revision: int | None = None
    url: str | None = None
    redirect: str | None = None
    """The target, in the form of `Link.target`."""
    is_disambiguation: bool = False
    content: Content | None = None
    skip_reason: str | None = None
