"""Words to the encoder's pieces."""

import functools
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, pre_tokenizers

from factmill.schemas.languages import UNSPACED_CHARACTERS
from factmill.schemas.model import Architecture

MAX_PIECES_PER_WORD = 64
_CACHED_WORDS = 100_000
_UNSPACED = re.compile(f"[{UNSPACED_CHARACTERS}]")
_TWO_LETTERS = re.compile("[A-Za-z]{2}")


class WordPieces:
    """Tokenises word by word, so that a word's pieces can be remembered."""

    def __init__(self, tokenizer_file: Path, architecture: Architecture) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a document is only text.
        self.start, self.end = self._tokenizer.encode("").ids
        self._prefix = " " if architecture.leading_space else ""
        self._by_script = architecture.leading_space == "by script"
        if self._by_script and isinstance(self._tokenizer.model, models.Unigram):
            # SentencePiece's own space before each input would double the length of Japanese.
            self._tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never")
        self._empty = self._special("[UNK]", "<unk>") if architecture.unknown_for_empty else ()
        self.of = functools.lru_cache(_CACHED_WORDS)(self._encode)
        self.marker = self.of("*")[-1]

    @functools.cached_property
    def mask(self) -> int:
        return self._special("[MASK]", "<mask>", "[UNK]", "<unk>")[0]

    def in_context(self, words: Sequence[str], cuts: Iterable[int]) -> list[tuple[int, ...]]:
        """Each word's pieces. Text without spaces is tokenised whole from cut to cut, as it was in
        pretraining, and a piece goes to the word that it starts in."""
        if not self._by_script:
            return list(map(self.of, words))
        runs = (words[start:end] for start, end in pairwise(sorted({0, *cuts, len(words)})))
        return [pieces for run in runs for pieces in self._encode_run(run)]

    def join(self, words: Sequence[Sequence[int]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The sequence's ids, and where each word starts in it, followed by where the last ends."""
        ids = np.fromiter(chain([self.start], *words, [self.end]), np.int64)
        return ids, np.cumsum([1, *map(len, words)])

    def _encode(self, word: str) -> tuple[int, ...]:
        prefix = "" if self._by_script and _UNSPACED.search(word) else self._prefix
        ids = self._tokenizer.encode(prefix + word, add_special_tokens=False).ids
        return tuple(ids[:MAX_PIECES_PER_WORD]) or self._empty

    def _encode_run(self, words: Sequence[str]) -> list[tuple[int, ...]]:
        if not any(map(_UNSPACED.search, words)):
            return list(map(self.of, words))
        parts = [
            f" {word}" if _TWO_LETTERS.fullmatch(before[-1:] + word[:1]) else word
            for before, word in pairwise(["", *words])
        ]
        ends = list(accumulate(map(len, parts)))
        encoding = self._tokenizer.encode("".join(parts), add_special_tokens=False)
        pieces: list[list[int]] = [[] for _ in words]
        for piece, (start, _) in zip(encoding.ids, encoding.offsets, strict=True):
            pieces[bisect_right(ends, start, hi=len(words) - 1)].append(piece)
        return [tuple(each[:MAX_PIECES_PER_WORD]) for each in pieces]

    def _special(self, *names: str) -> tuple[int, ...]:
        """The first of these tokens that the encoder has."""
        ids = map(self._tokenizer.token_to_id, names)
        return tuple(piece for piece in ids if piece is not None)[:1]
