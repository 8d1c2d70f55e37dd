"""Cutting a document that is too long to train on."""

import math
from collections.abc import Iterator, Sequence

from factmill.schemas.docred import Label
from factmill.schemas.errors import FactmillError
from factmill.training.annotation.text import Text, assemble, supported
from factmill.training.files import MAX_WORDS


def within_limit(text: Text, warnings: list[str]) -> list[Text]:
    """The document, or even parts of it if it is too long to train on."""
    title = text.document.title
    if len(text.document.passage.words) <= MAX_WORDS:
        return [text]
    parts: list[Text] = []
    kept: set[Label] = set()
    for number, lines in enumerate(_even_runs([*map(len, text.sentences)]), start=1):
        words = [word for line in lines for word in text.sentences[line]]
        if len(words) > MAX_WORDS:
            raise FactmillError(f"{title!r} has a sentence of over {MAX_WORDS:,} words: split it")
        starts = {line: text.line_starts[line] for line in lines}
        mentions = [each for each in text.mentions if text.line_of(each.start) in lines]
        kept.update(supported(text.labels, {each.entity for each in mentions}, lines))
        parts.append(assemble(f"{title} ({number})", words, starts, mentions, text.document.labels))
    lost = len(set(text.labels) - kept)
    warnings.append(
        f"{title!r} has over {MAX_WORDS:,} words, and is cut into {len(parts)} parts"
        + (f", without the {lost:,} relations that span them" if lost else "")
    )
    return parts


def _even_runs(sizes: Sequence[int]) -> Iterator[range]:
    usual = sum(sizes) / math.ceil(sum(sizes) / MAX_WORDS)
    first = total = 0
    for number, size in enumerate(sizes):
        if total and size and (total >= usual or total + size > MAX_WORDS):
            yield range(first, number)
            first, total = number, 0
        total += size
    yield range(first, len(sizes))
