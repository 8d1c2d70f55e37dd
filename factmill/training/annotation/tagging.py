"""A data set as XML for a translator: a line to a sentence, and a tag around each mention."""

from collections.abc import Iterator, Mapping, Sequence

from factmill.schemas.documents import Span
from factmill.schemas.keys import content_key
from factmill.training.annotation.text import Text

# By number, since a translator's "&lt;e1&gt;" is read as the tag that it was.
_ESCAPES = {ord("&"): "&amp;"} | {ord(bracket): f"&#{ord(bracket)};" for bracket in "<>＜＞"}


def tag_numbers(text: Text) -> dict[Span, int]:
    """Mentions with one span share a tag. Of two that start together, the longer is outside."""
    spans = {Span(mention.start, mention.end) for mention in text.mentions}
    in_order = sorted(spans, key=lambda span: (span.start, -span.end))
    return {span: number for number, span in enumerate(in_order, start=1)}


def fingerprint(texts: Sequence[Text]) -> str:
    """Tells a translation from that of other data. Digits pass through any translator."""
    key = content_key([(text.document.passage.words, [*tag_numbers(text)]) for text in texts])
    return f"{int(key, 16) % 10**9:09}"


def tagged_lines(texts: Sequence[Text]) -> Iterator[str]:
    yield f'<text id="{fingerprint(texts)}">'
    number = 0
    for text in texts:
        by_line: list[dict[Span, int]] = [{} for _ in text.lines]
        for span, tag in tag_numbers(text).items():
            by_line[text.line_of(span.start)][span] = tag
        for start, line, tags in zip(text.line_starts, text.lines, by_line, strict=True):
            number += 1
            yield f"<s{number}>{''.join(_tagged(line, start, tags))}</s{number}>"
    yield "</text>"


def _tagged(line: str, offset: int, tags: Mapping[Span, int]) -> Iterator[str]:
    """A mention that outlasts one that it began in is closed and opened again, as XML needs."""
    opened: list[Span] = []
    at = offset
    for edge in sorted({edge for span in tags for edge in span}):
        yield line[at - offset : edge - offset].translate(_ESCAPES)
        at, interrupted = edge, []
        while any(span.end == edge for span in opened):
            yield f"</e{tags[span := opened.pop()]}>"
            if span.end > edge:
                interrupted.append(span)
        for span in [*reversed(interrupted), *(span for span in tags if span.start == edge)]:
            opened.append(span)
            yield f"<e{tags[span]}>"
    yield line[at - offset :].translate(_ESCAPES)
