"""A passage as DREEAM reads it: pieces, with a `*` on each side of every mention."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from factmill.schemas.errors import FactmillError
from factmill.schemas.model import Architecture
from factmill.schemas.passages import Passage
from factmill.workers.batches import Integers, Tokens
from factmill.workers.pieces import WordPieces


@dataclass(frozen=True, kw_only=True)
class MarkedPassage:
    tokens: Tokens
    word_starts: Integers  # [words + 1]: each word's first token, markers included
    markers: Integers  # [mentions]: each mention's opening marker
    membership: NDArray[np.float32]  # [entities, mentions]
    sentence_tokens: NDArray[np.float32]  # [tokens, sentences]


def mark(passage: Passage, pieces: WordPieces, architecture: Architecture) -> MarkedPassage:
    mentions = [mention for entity in passage.entities for mention in entity]
    edges = (edge for mention in mentions for edge in (mention.start, mention.end))
    words = pieces.in_context(passage.words, [*passage.sentence_starts, *edges])
    for first in {mention.start for mention in mentions}:
        words[first] = (pieces.marker, *words[first])
    for last in {mention.end - 1 for mention in mentions}:
        words[last] = (*words[last], pieces.marker)
    ids, word_starts = pieces.join(words)

    types = np.zeros_like(ids)
    if architecture.typed_mentions:
        for start, end, entity_type in mentions:
            token_type = 1 + type_number(entity_type, architecture.entity_types)
            types[word_starts[start] : word_starts[end]] = token_type

    owners = np.repeat(np.arange(len(passage.entities)), list(map(len, passage.entities)))
    bounds = word_starts[[*passage.sentence_starts, len(words)]]
    token_numbers = np.arange(len(ids))[:, None]
    return MarkedPassage(
        tokens=Tokens(ids=ids, types=types),
        word_starts=word_starts,
        markers=word_starts[[mention.start for mention in mentions]],
        membership=np.float32(1) * (np.arange(len(passage.entities))[:, None] == owners),
        sentence_tokens=np.float32(1)
        * ((bounds[:-1] <= token_numbers) & (token_numbers < bounds[1:])),
    )


def type_number(entity_type: str, entity_types: Sequence[str]) -> int:
    if entity_type not in entity_types:
        raise FactmillError(
            f"the model knows the entity types {', '.join(entity_types)}, not '{entity_type}'"
        )
    return entity_types.index(entity_type)
