"""A model's files, and the fingerprints that key its output. Imports no torch."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from factmill.schemas.errors import FactmillError
from factmill.schemas.files import file_digest
from factmill.schemas.keys import content_key
from factmill.schemas.model import (
    CONFIG_FILE,
    DEFAULT_MODEL,
    RELATIONS_FILE,
    SHIPPED_MODELS,
    TAGGER_FILE,
    ModelConfig,
    find_model,
)
from factmill.workers.hub import encoder_file
from factmill.workers.pieces import WordPieces

# Raise one when a change of the code changes that stage's output.
MENTIONS_VERSION = 2
SCORES_VERSION = 2

PUBLISHED_CHECKPOINT = "best.ckpt"
_ENCODER_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_TAGGER_SETTINGS = ("entity_types", "lora_scale", "leading_space", "unknown_for_empty")


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    config: ModelConfig

    @classmethod
    def find(cls, model: str | Path) -> "ModelFolder":
        path = find_model(model)
        if (path / PUBLISHED_CHECKPOINT).is_file() and not (path / CONFIG_FILE).exists():
            from factmill.workers.published import converted_copy

            path = converted_copy(path / PUBLISHED_CHECKPOINT)
        if not (path / RELATIONS_FILE).is_file():
            raise FactmillError(f"{path} is not a model's folder: it has no {RELATIONS_FILE}")
        return cls(path, ModelConfig.read(path))

    @staticmethod
    def exists(name: str) -> bool:
        return (SHIPPED_MODELS / name).is_dir()  # A folder's `name` is absolute.

    @property
    def name(self) -> str:
        """What finds this model again: a shipped model's name, or else its path."""
        return self.path.name if self.path.parent == SHIPPED_MODELS else str(self.path)

    def download(self) -> None:
        """Fetch the encoders from the hub, unless they have been."""
        for folder in {self.path: self, self.tagger_folder.path: self.tagger_folder}.values():
            if not (folder.path / folder.config.architecture.encoder).is_dir():
                for name in _ENCODER_FILES:
                    folder.encoder_file(name)

    @cached_property
    def tagger_folder(self) -> "ModelFolder":
        """A model with no tagger, such as a published checkpoint, takes the default's."""
        return self if (self.path / TAGGER_FILE).is_file() else ModelFolder.find(DEFAULT_MODEL)

    def encoder_file(self, name: str) -> Path:
        return encoder_file(self.config.architecture, self.path, name)

    def word_pieces(self) -> WordPieces:
        return WordPieces(self.encoder_file("tokenizer.json"), self.config.architecture)

    def mentions_fingerprint(self) -> str:
        tagger = self.tagger_folder
        settings = [getattr(tagger.config.architecture, name) for name in _TAGGER_SETTINGS]
        weights = file_digest(tagger.path / TAGGER_FILE), tagger._encoder_identity
        return content_key(MENTIONS_VERSION, weights, settings, self.config.language)

    def scores_fingerprint(self) -> str:
        settings = dataclasses.replace(self.config.architecture, encoder="")
        weights = file_digest(self.path / RELATIONS_FILE), self._encoder_identity
        return content_key(SCORES_VERSION, weights, settings, self.config.language)

    @cached_property
    def _encoder_identity(self) -> list[str]:
        architecture = self.config.architecture
        folder = self.path / architecture.encoder
        if folder.is_dir():
            files = (folder / name for name in _ENCODER_FILES)
            return [file_digest(file) for file in files if file.is_file()]
        # The hub's cache keeps each commit's files in a folder named after it.
        commit = architecture.revision or self.encoder_file("config.json").parent.name
        return [architecture.encoder, commit]
