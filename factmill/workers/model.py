"""A model: a tagger and a relation scorer, each loaded when it is first used."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import torch

from factmill.schemas.model import DEFAULT_MODEL, ModelConfig
from factmill.workers.model_folder import ModelFolder
from factmill.workers.pieces import WordPieces
from factmill.workers.precision import Precision, choose_device, prepare_for_inference
from factmill.workers.scorer import Scorer
from factmill.workers.tagger import Tagger
from factmill.workers.weights import load_dreeam, load_tagger_network


@dataclass(frozen=True)
class Model:
    folder: ModelFolder
    device: torch.device
    precision: Precision

    @classmethod
    def load(
        cls,
        model: str | Path = DEFAULT_MODEL,
        *,
        device: str = "auto",
        precision: Precision = "auto",
    ) -> Self:
        """`model` is a shipped model's name, a model's folder, or a published checkpoint."""
        return cls(ModelFolder.find(model), choose_device(device), precision)

    @property
    def config(self) -> ModelConfig:
        return self.folder.config

    def load_networks(self) -> tuple[Tagger, Scorer]:
        """Load both now, so that a fault shows before any work is taken on."""
        return self.tagger, self.scorer

    @cached_property
    def pieces(self) -> WordPieces:
        return self.folder.word_pieces()

    @cached_property
    def tagger(self) -> Tagger:
        folder = self.folder.tagger_folder
        network = load_tagger_network(folder.path, folder.config.architecture)
        prepare_for_inference(
            network.encoder, network.head, self.tagger_pieces, self.device, self.precision
        )
        return Tagger(network, self.tagger_pieces, folder.config.architecture.entity_types)

    @cached_property
    def tagger_pieces(self) -> WordPieces:
        folder = self.folder.tagger_folder
        return self.pieces if folder is self.folder else folder.word_pieces()

    @cached_property
    def scorer(self) -> Scorer:
        network = load_dreeam(self.folder.path, self.config.architecture)
        prepare_for_inference(
            network.encoder, network.head, self.pieces, self.device, self.precision
        )
        return Scorer(network, self.pieces)
