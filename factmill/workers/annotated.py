"""A DocRED document as text, with its words, sentences and entities as an annotation."""

import unicodedata
from itertools import accumulate, pairwise

from factmill.schemas.docred import LabelledDocument
from factmill.schemas.documents import Annotation, Content, Mention, Span
from factmill.workers.plain_text import is_unspaced

_CLOSING = frozenset([*",.;:!?)]%”’", "'s", "’s", "n't"])
_OPENING = frozenset("([“‘$£€")


def annotated_content(document: LabelledDocument) -> Content:
    """A document with no entities is left to the tagger."""
    passage = document.passage
    words = [unicodedata.normalize("NFC", word).replace("\n", " ") for word in passage.words]
    spaced = [word + " " * gap for word, gap in zip(words, spaces_after(document), strict=False)]
    text = "".join(spaced)
    starts = accumulate(map(len, spaced), initial=0)
    spans = [Span(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
    sentences = [
        Span(spans[first].start, spans[after - 1].end)
        for first, after in pairwise([*passage.sentence_starts, len(words)])
        if first < after
    ]
    mentions = []
    for entity, word_mentions in enumerate(passage.entities):
        for first, after, entity_type in word_mentions:
            start, end = spans[first].start, spans[after - 1].end
            mentions.append(Mention(start, end, text[start:end], entity_type, entity))
    annotation = Annotation(words=spans, sentences=sentences, mentions=mentions)
    return Content(text=text, annotation=annotation if mentions else None)


def spaces_after(document: LabelledDocument) -> list[bool]:
    """Whether a space follows each word. Within a mention, the file's spelling of it decides."""
    words = document.passage.words
    spaces = [
        not (word in _OPENING or following in _CLOSING)
        and not (is_unspaced(word[-1:]) or is_unspaced(following[:1]))
        for word, following in pairwise(words)
    ]
    for mentions, names in zip(document.passage.entities, document.names, strict=True):
        for (first, after, _), name in zip(mentions, names, strict=True):
            if "".join(name.split()) == "".join(words[first:after]):
                breaks = set(accumulate(map(len, name.split())))
                ends = accumulate(map(len, words[first : after - 1]))
                spaces[first : after - 1] = [end in breaks for end in ends]
    return [*spaces, False]
