"""The tagger's network: a tag for each word, and coreference for each two mentions."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from factmill.schemas.passages import WordMention
from factmill.workers.batches import Integers, Tokens, stack_padded
from factmill.workers.coreference import NAME_FEATURES, name_features
from factmill.workers.encoder import Encoder
from factmill.workers.pieces import WordPieces

_NAME_FEATURE_SCALE = 4


@dataclass(frozen=True, kw_only=True)
class ShapedWords:
    tokens: Tokens
    first_pieces: Integers  # [words]


@functools.lru_cache(100_000)
def word_shape(word: str) -> int:
    """A token type that gives an uncased encoder the letter case back."""
    if word.isupper() and len(word) > 1:
        return 2
    if word[:1].isupper():
        return 1
    if any(map(str.isdigit, word)):
        return 3
    return 4 if any(map(str.isupper, word)) else 0


def shape_words(words: Sequence[str], pieces: WordPieces) -> ShapedWords:
    ids, word_starts = pieces.join(list(map(pieces.of, words)))
    types = np.zeros_like(ids)
    types[1:-1] = np.repeat(list(map(word_shape, words)), np.diff(word_starts))
    return ShapedWords(tokens=Tokens(ids=ids, types=types), first_pieces=word_starts[:-1])


class TaggerHead(nn.Module):
    def __init__(self, *, encoder_width: int, entity_types: int, width: int = 128) -> None:
        super().__init__()
        self.tag = nn.Linear(encoder_width, 1 + 2 * entity_types)
        self.span = nn.Linear(2 * encoder_width, width)
        self.pair = nn.Sequential(
            nn.Linear(2 * width + NAME_FEATURES, width), nn.GELU(), nn.Linear(width, 1)
        )

    def same_entity(self, edges: Tensor, names: Tensor) -> Tensor:
        """[docs, mentions, 2 · encoder width] and name features -> [docs, mentions, mentions]"""
        spans = self.span(edges)
        rows, columns = spans[:, :, None], spans[:, None]
        features = [rows * columns, (rows - columns).abs(), _NAME_FEATURE_SCALE * names.to(spans)]
        logits: Tensor = self.pair(torch.cat(features, dim=-1))
        return logits.squeeze(-1).float()


class TaggerNetwork(nn.Module):
    def __init__(self, encoder: Encoder, head: TaggerHead) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head

    def forward(self, passages: Sequence[ShapedWords]) -> tuple[Tensor, Tensor]:
        """Word vectors [docs, words, width] and tag logits [docs, words, tags], padded."""
        hidden = self.encoder([passage.tokens for passage in passages]).hidden
        first_pieces = stack_padded([passage.first_pieces for passage in passages], hidden.device)
        vectors = hidden.take_along_dim(first_pieces[..., None], dim=1)
        vectors = vectors.to(self.head.tag.weight.dtype)
        return vectors, self.head.tag(vectors).float()

    def coreference_logits(
        self,
        vectors: Tensor,
        words: Sequence[Sequence[str]],
        mentions: Sequence[Sequence[WordMention]],
    ) -> Tensor:
        """[docs, words, width] -> [docs, mentions, mentions], padded."""
        edges = [np.array([(m.start, m.end - 1) for m in each], np.int64) for each in mentions]
        edge_words = stack_padded([each.ravel() for each in edges], vectors.device)
        edge_vectors = vectors.take_along_dim(edge_words[..., None], dim=1)
        names = stack_padded(list(map(name_features, words, mentions)), vectors.device)
        return self.head.same_entity(edge_vectors.unflatten(1, (-1, 2)).flatten(2), names)
