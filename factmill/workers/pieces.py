"""Words to the encoder's pieces."""

import functools
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from factmill.schemas.model import Architecture
from factmill.workers.batches import Integers

MAX_PIECES_PER_WORD = 64
_CACHED_WORDS = 100_000


class WordPieces:
    """Tokenises word by word, so that a word's pieces can be remembered."""

    def __init__(self, tokenizer_file: Path, architecture: Architecture) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a document is only text.
        self.start, self.end = self._tokenizer.encode("").ids
        self._prefix = " " if architecture.leading_space else ""
        self._empty = self._unknown() if architecture.unknown_for_empty else ()
        self.of = functools.lru_cache(_CACHED_WORDS)(self._encode)
        self.marker = self.of("*")[-1]

    def join(self, words: Sequence[Sequence[int]]) -> tuple[Integers, Integers]:
        """The sequence's ids, and where each word starts in it, followed by where the last ends."""
        ids = np.fromiter(chain([self.start], *words, [self.end]), np.int64)
        return ids, np.cumsum([1, *map(len, words)])

    def _encode(self, word: str) -> tuple[int, ...]:
        ids = self._tokenizer.encode(self._prefix + word, add_special_tokens=False).ids
        return tuple(ids[:MAX_PIECES_PER_WORD]) or self._empty

    def _unknown(self) -> tuple[int, ...]:
        ids = map(self._tokenizer.token_to_id, ("[UNK]", "<unk>"))
        return tuple(piece for piece in ids if piece is not None)[:1]
