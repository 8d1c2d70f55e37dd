"""Checkpoints of the published DREEAM code, converted to a model folder."""

import dataclasses
import pickle
import shutil
import tempfile
from pathlib import Path

import torch
from huggingface_hub import cached_assets_path
from safetensors.torch import save_file
from torch import Tensor

from factmill.schemas.errors import FactmillError
from factmill.schemas.keys import content_key
from factmill.schemas.model import (
    CARD_FILE,
    DEFAULT_MODEL,
    FORMAT_VERSION,
    RELATIONS_FILE,
    Architecture,
    ModelConfig,
    find_model,
)
from factmill.workers.pretrained import PretrainedEncoder
from factmill.workers.weights import with_prefix

_ENCODER_FOLDER = "encoder"
_HEAD_LAYERS = ("head_extractor.", "tail_extractor.", "bilinear.")
_CARD = """# {name}

A DREEAM relation model over `{encoder}`, converted from a checkpoint of the published code.
It has no tagger of its own, and its confidences are not calibrated.
"""


def converted_copy(checkpoint: Path) -> Path:
    """The model folder for a checkpoint with its `encoder/` beside it, kept in the user's cache."""
    encoder = checkpoint.with_name(_ENCODER_FOLDER)
    if not encoder.is_dir():
        raise FactmillError(
            f"{checkpoint} does not say which encoder it has: name it to `factmill convert`"
        )
    stamps = [
        (str(file), file.stat().st_mtime_ns) for file in [checkpoint, *sorted(encoder.iterdir())]
    ]
    out = cached_assets_path("factmill", "converted") / content_key(FORMAT_VERSION, stamps)
    if not out.exists():
        convert(checkpoint, encoder=str(encoder), out=out)
    return out


def convert(checkpoint: str | Path, *, encoder: str, out: str | Path) -> None:
    """`encoder` is the hub name or folder that training began with: it gives the tokeniser."""
    checkpoint, out = Path(checkpoint), Path(out)
    if out.exists() and any(out.iterdir()):
        raise FactmillError(f"{out} is not empty: name a new folder")
    tensors = _read_tensors(checkpoint)
    # The published class order is that of our own English models.
    docred = ModelConfig.read(find_model(DEFAULT_MODEL)).architecture
    try:
        classes, products = tensors["bilinear.weight"].shape
        architecture = Architecture(
            encoder=encoder,
            entity_types=docred.entity_types,
            relations=docred.relations,
            group_size=products // len(tensors["head_extractor.bias"]),
            typed_mentions=False,
            leading_space=False,
            unknown_for_empty=False,
            long_input="windows",
            max_relations_per_pair=4,
        )
        pretrained = PretrainedEncoder(architecture)
        encoder_weights = pretrained.rename(with_prefix(tensors, "model."))
    except KeyError as error:
        raise FactmillError(
            f"{checkpoint} is no DREEAM checkpoint over {encoder}: it lacks {error}"
        ) from error
    if classes != 1 + len(docred.relations):
        raise FactmillError(f"{checkpoint} has {classes} classes, not DocRED's 97")
    if encoder_weights["word_embeddings"].shape != _embedding_shape(pretrained):
        raise FactmillError(f"{checkpoint} was not trained over {encoder}: their sizes differ")
    weights = {f"encoder.{name}": tensor.contiguous() for name, tensor in encoder_weights.items()}
    weights |= {f"head.{name}": tensors[name] for name in tensors if name.startswith(_HEAD_LAYERS)}

    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        folder = Path(scratch, "model")
        (folder / _ENCODER_FOLDER).mkdir(parents=True)
        for name in ("config.json", "tokenizer.json"):
            shutil.copyfile(pretrained.file(name), folder / _ENCODER_FOLDER / name)
        save_file(weights, folder / RELATIONS_FILE)
        ModelConfig(architecture=dataclasses.replace(architecture, encoder=_ENCODER_FOLDER)).write(
            folder
        )
        (folder / CARD_FILE).write_text(
            _CARD.format(name=checkpoint.name, encoder=encoder), "utf-8"
        )
        folder.replace(out)


def _embedding_shape(pretrained: PretrainedEncoder) -> tuple[int, int]:
    config = pretrained.config()
    return config.vocabulary, config.width


def _read_tensors(checkpoint: Path) -> dict[str, Tensor]:
    try:
        tensors = torch.load(checkpoint, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError) as error:
        raise FactmillError(
            f"{checkpoint} is damaged or holds more than tensors, so it is not loaded"
        ) from error
    if not isinstance(tensors, dict):
        raise FactmillError(f"{checkpoint} is not a state dict")
    return tensors
