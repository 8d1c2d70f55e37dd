"""Making mentions of what a translator put inside the tags."""

from collections.abc import Sequence

from factmill.schemas.documents import Span
from factmill.training.annotation.text import Word

# Case particles, and those of topic that take their place. A segmenter parts "には" in two.
PARTICLES = {
    "ja": frozenset(
        ["が", "の", "を", "に", "へ", "と", "から", "より", "で", "まで", "や", "は", "も"]
    ),
}
_SEPARATORS = ",;:、，；：。"
_CLOSING_QUOTES = ("」", "』")


def rejoined(spans: Sequence[Span], line: str) -> list[Span]:
    """A repeated tag is one name in pieces, or a name said twice, or has strayed onto a word."""
    joined: list[Span] = []
    for start, end in spans:
        if joined:
            gap, before = line[joined[-1].end : start], line[slice(*joined[-1])]
            if not gap or (len(gap.strip()) <= 1 and before.strip() != line[start:end].strip()):
                start = joined.pop().start
        joined.append(Span(start, end))
    return joined


def trimmed(span: Span, line: str, source_name: str) -> Span:
    """Without the spaces and punctuation at its edges that the source did not have."""
    start, end = span
    if line[start:end] == source_name:
        return span
    extra = _SEPARATORS + "." * (end >= len(line.rstrip()))
    while start < end and (line[start].isspace() or line[start] in _SEPARATORS):
        start += 1
    while start < end and (
        line[end - 1].isspace() or (line[end - 1] in extra and source_name[-1:].isalnum())
    ):
        end -= 1
    return Span(start, end)


def without_particles(span: Span, line: str, words: Sequence[Word], language: str) -> Span:
    """Only a whole word is a particle, and a title in quotation marks may end with one."""
    start, end = span
    if line.startswith(_CLOSING_QUOTES, end):
        return span
    particles = PARTICLES.get(language, ())
    for word in reversed(words):
        if start < word.start < end == word.end and word.text in particles:
            end = len(line[: word.start].rstrip())
    return Span(start, end)
