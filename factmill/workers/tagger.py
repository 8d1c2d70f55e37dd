"""Finding a passage's mentions, and grouping them into entities."""

from collections.abc import Sequence

import torch

from factmill.schemas.passages import Entity, Passage
from factmill.workers.batches import batch_tokens_for, run_in_batches
from factmill.workers.coreference import cluster
from factmill.workers.pieces import WordPieces
from factmill.workers.tagger_network import ShapedWords, TaggerNetwork, shape_words
from factmill.workers.tags import decode_mentions


class Tagger:
    def __init__(
        self, network: TaggerNetwork, pieces: WordPieces, entity_types: Sequence[str]
    ) -> None:
        self.network = network
        self.pieces = pieces
        self.entity_types = entity_types
        self.batch_tokens = batch_tokens_for(network.encoder.device)

    def find_entities(self, passages: Sequence[Passage]) -> list[list[Entity]]:
        """Each passage's entities, in the order of their first mentions."""
        shaped = [(each, shape_words(each.words, self.pieces)) for each in passages if each.words]
        lengths = [len(words.tokens) for _, words in shaped]
        found = iter(run_in_batches(self._find_in_batch, shaped, lengths, self.batch_tokens))
        return [next(found) if passage.words else [] for passage in passages]

    @torch.inference_mode()
    def _find_in_batch(self, batch: Sequence[tuple[Passage, ShapedWords]]) -> list[list[Entity]]:
        passages = [passage for passage, _ in batch]
        vectors, tag_logits = self.network([shaped for _, shaped in batch])
        mentions = [
            decode_mentions(logits[: len(passage.words)], passage, self.entity_types)
            for passage, logits in zip(passages, tag_logits.cpu().numpy(), strict=True)
        ]
        words = [passage.words for passage in passages]
        same_entity = self.network.coreference_logits(vectors, words, mentions).sigmoid()
        return [
            [[own[i] for i in members] for members in cluster(scores[: len(own), : len(own)])]
            for own, scores in zip(mentions, same_entity.cpu().numpy(), strict=True)
        ]
