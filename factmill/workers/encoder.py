"""A BERT or RoBERTa encoder that skips padding and gives chosen rows of its attention.

transformers gives whole attention maps or none, and only on its slowest path.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from factmill.workers.batches import TokenBatch, Tokens

# oneDNN and torch each keep 1,024 CPU kernels, by shape. Without padding shapes seldom recur,
# and the kernels' buffers would grow to over 1 GB for no gain in speed.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
os.environ.setdefault("LRU_CACHE_CAPACITY", "16")


@dataclass(frozen=True, kw_only=True)
class EncoderConfig:
    vocabulary: int
    width: int
    intermediate_width: int
    layers: int
    heads: int
    max_positions: int
    token_types: int
    norm_epsilon: float


class Encoding(NamedTuple):
    hidden: Tensor  # [docs, tokens, width]
    attention: Tensor | None  # [docs, heads, rows, tokens]


class EncoderLayer(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.heads = config.heads
        self.attention_dtype = torch.float32
        self.query_key_value = nn.Linear(config.width, 3 * config.width)
        self.attention_output = nn.Linear(config.width, config.width)
        self.attention_norm = nn.LayerNorm(config.width, config.norm_epsilon)
        self.intermediate = nn.Linear(config.width, config.intermediate_width)
        self.output = nn.Linear(config.intermediate_width, config.width)
        self.output_norm = nn.LayerNorm(config.width, config.norm_epsilon)
        self.dropout = nn.Dropout(0.0)

    def forward(
        self, hidden: Tensor, batch: TokenBatch, rows: Tensor | None
    ) -> tuple[Tensor, Tensor | None]:
        """[tokens, width] -> the same, and the attention of any `rows` [docs, rows]."""
        projected = self.query_key_value(hidden)
        if not torch.is_autocast_enabled(projected.device.type):
            projected = projected.to(self.attention_dtype)
        is_token = None if batch.is_token is None else batch.is_token[:, None, None]
        if projected.is_cpu and is_token is not None:
            # Padding and masking would double the time of a training step.
            docs = projected.split(list(batch.lengths))
            attended = torch.cat([self._attend(doc[None], None).squeeze(0) for doc in docs])
        else:
            attended = batch.pack(self._attend(batch.pad(projected), is_token))
        attended = self.attention_output(attended.to(hidden.dtype))
        hidden = self.attention_norm(hidden + self.dropout(attended))
        expanded = functional.gelu(self.intermediate(hidden))
        hidden = self.output_norm(hidden + self.dropout(self.output(expanded)))
        if rows is None:
            return hidden, None
        query, key, _ = self._split_heads(batch.pad(projected))
        chosen = query.take_along_dim(rows[:, None, :, None], dim=2)
        return hidden, _scores(chosen, key, is_token).float().softmax(-1)

    def _split_heads(self, projected: Tensor) -> Sequence[Tensor]:
        """[docs, tokens, 3 · width] -> query, key and value [docs, heads, tokens, head width]"""
        parts = projected.unflatten(2, (3, self.heads, -1)).unbind(2)
        return [part.transpose(1, 2) for part in parts]

    def _attend(self, projected: Tensor, is_token: Tensor | None) -> Tensor:
        """[docs, tokens, 3 · width] -> [docs, tokens, width]"""
        query, key, value = self._split_heads(projected)
        if query.is_cpu and query.dtype == torch.bfloat16:
            # torch's fused CPU kernel has no use for bf16 instructions, and takes twice as long.
            attended = _scores(query, key, is_token).softmax(-1) @ value.contiguous()
        else:
            attended = functional.scaled_dot_product_attention(query, key, value, is_token)
        return attended.transpose(1, 2).flatten(2)


def _scores(query: Tensor, key: Tensor, is_token: Tensor | None) -> Tensor:
    scores: Tensor = (query * query.shape[-1] ** -0.5) @ key.contiguous().mT
    return scores if is_token is None else scores.masked_fill_(~is_token, -torch.inf)


class Encoder(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.config = config
        self.word_embeddings = _table(config.vocabulary, config.width)
        self.position_embeddings = _table(config.max_positions, config.width)
        self.token_type_embeddings = _table(config.token_types, config.width)
        self.embedding_norm = nn.LayerNorm(config.width, config.norm_epsilon)
        self.dropout = nn.Dropout(0.0)
        self.layer = nn.ModuleList(EncoderLayer(config) for _ in range(config.layers))

    @property
    def device(self) -> torch.device:
        return self.word_embeddings.device

    def forward(
        self, sequences: Sequence[Tokens], pooled_layers: int = 1, rows: Tensor | None = None
    ) -> Encoding:
        """Average the last layers' outputs, and their attention at `rows` (Ma 2024, eq. 3.1)."""
        batch = TokenBatch.of(sequences, self.config.max_positions, self.device)
        hidden = self.dropout(
            self.embedding_norm(
                functional.embedding(batch.ids, self.word_embeddings)
                + functional.embedding(batch.types, self.token_type_embeddings)
                + functional.embedding(batch.positions, self.position_embeddings)
            )
        )
        outputs, attentions = [], []
        for number, layer in enumerate(self.layer, start=1):
            is_pooled = number > self.config.layers - pooled_layers
            hidden, attention = layer(hidden, batch, rows if is_pooled else None)
            if is_pooled:
                outputs.append(hidden.float())
                attentions.append(attention)
        return Encoding(batch.pad(_mean(outputs)), None if rows is None else _mean(attentions))


def _table(rows: int, width: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(rows, width))


def _mean(tensors: Sequence[Tensor]) -> Tensor:
    return sum(tensors[1:], start=tensors[0]) / len(tensors)
