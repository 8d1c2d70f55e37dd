"""Reading tagged text after a translator has reordered, repeated, dropped and mangled its tags."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from factmill.schemas.documents import Span
from factmill.schemas.errors import FactmillError

_OPEN, _CLOSE, _SLASH = r"(?:[<＜]|&\s?lt\s?;)", r"(?:[>＞]|&\s?gt\s?;)", r"[/／\\]"
_ENTITY = re.compile(r"&\s?(amp|lt|gt|quot|apos|nbsp|#\s?\d{1,7})\s?;|&(#x[\da-f]{1,6}|\w+);", re.I)
_ROOT = re.compile(rf"<\?xml[^<>]*>|{_OPEN}\s*/?\s*text\b([^<>＜＞\n]*?){_CLOSE}", re.I)


def _tag_pattern(letters: str) -> re.Pattern[str]:
    """With spaces anywhere, in full width, or with one bracket missing."""
    name = rf"[{letters}]\s*\d{{1,9}}"
    return re.compile(
        rf"{_OPEN}\s*(?:{_SLASH}\s*)?{name}\s*(?:{_SLASH}\s*)?{_CLOSE}"
        rf"|{_OPEN}\s*{_SLASH}\s*[{letters}]\s*{_CLOSE}"
        rf"|{_OPEN}{_SLASH}?[{letters}]\d{{1,9}}"
        rf"|(?:{_SLASH}|(?<![a-z]))[{letters}]\d{{1,9}}{_CLOSE}",
        re.I,
    )


_SENTENCE_TAG, _MENTION_TAG = _tag_pattern("sｓ"), _tag_pattern("eｅе")


@dataclass(frozen=True)
class Translation:
    fingerprint: str | None
    sentences: dict[int, str]
    """By number, from 1, with their mention tags."""
    stray_lines: list[str]


def read_translation(content: str, count: int) -> Translation:
    """`count` is how many sentences there were."""
    if "<" not in content and "&lt;" in content:  # All of it was escaped once more.
        content = html.unescape(content)
    ids = re.findall(r"\d{9}", " ".join(_ROOT.findall(content)))
    pieces = [piece for line in _ROOT.sub("", content).split("\n") for piece in _pieces(line)]
    parts: dict[int, list[str]] = defaultdict(list)
    strays, untagged, previous, is_open = [], [], 0, False
    for tags, piece in [*pieces, (None, "")]:
        if tags == []:
            untagged.append(piece)
            continue
        number = count + 1 if tags is None else _number(tags[0]) or previous
        if len(untagged) == number - previous - 1:  # They lost their tags, but kept their places.
            for missing, line in enumerate(untagged, start=previous + 1):
                parts[missing].append(line)
        elif is_open:
            parts[previous] += untagged
        elif tags and _closes(tags[0]):
            parts[number] += untagged
        else:
            strays += untagged
        if tags and not 1 <= number <= count:
            strays.append(piece)
        elif tags:
            parts[number].append(piece)
            previous, is_open = number, not _closes(tags[-1])
        untagged = []
    if not parts:
        raise FactmillError(f"it has neither sentence tags, such as <s1>, nor {count:,} lines")
    sentences = {n: " ".join(filter(None, dict.fromkeys(each))) for n, each in parts.items()}
    return Translation(ids[0] if ids else None, sentences, strays)


def untag(sentence: str) -> tuple[str, dict[int, list[Span]]]:
    """The plain text, and what each tag encloses, as often as it does."""
    text, at, last = "", 0, 0
    marks: dict[int, list[tuple[int, bool]]] = defaultdict(list)
    for tag in _MENTION_TAG.finditer(sentence):
        text += _unescaped(sentence[at : tag.start()])
        at, last = tag.end(), _number(tag[0]) or last
        marks[last].append((len(text), _closes(tag[0])))
    return text + _unescaped(sentence[at:]), {tag: _paired(each) for tag, each in marks.items()}


def _pieces(line: str) -> Iterator[tuple[list[str] | None, str]]:
    """A line's sentences, each with its tags. Text outside them goes with the one before."""
    line, tags, text, at = line.strip(), list[str](), "", 0
    for tag in _SENTENCE_TAG.finditer(line):
        between = line[at : tag.start()]
        if tags and _number(tag[0]) not in (0, _number(tags[0])):
            owed = between if _closes(tag[0]) and _closes(tags[-1]) else ""
            yield tags, text + ("" if owed or between.isspace() else between)
            tags, text, between = [], "", owed
        tags.append(tag[0])
        text, at = text + between, tag.end()
    if line:
        yield tags, text + line[at:]


def _paired(marks: Sequence[tuple[int, bool]]) -> list[Span]:
    proper = [
        Span(start, end) for (start, closed), (end, closes) in pairwise(marks) if closes > closed
    ]
    if not proper and len(marks) == 2:  # Swapped, or a slash has come or gone.
        return [Span(marks[0][0], marks[1][0])]
    return proper


def _number(tag: str) -> int:
    return int("".join(filter(str.isdecimal, tag)) or 0)


def _closes(tag: str) -> bool:
    return re.search(_SLASH, tag) is not None


def _unescaped(text: str) -> str:
    return _ENTITY.sub(
        lambda match: html.unescape(f"&{match[2] or ''.join(match[1].lower().split())};"), text
    )
