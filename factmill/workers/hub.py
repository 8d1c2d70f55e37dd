"""An encoder's files: in a folder, or on the Hugging Face hub."""

from pathlib import Path

from factmill.schemas.errors import FactmillError
from factmill.schemas.model import Architecture


def encoder_file(architecture: Architecture, model_folder: Path, name: str) -> Path:
    """Download the file once. With a pinned revision, later calls use no network."""
    folder = model_folder / architecture.encoder
    if folder.is_dir():
        if not (folder / name).is_file():
            raise FactmillError(f"the encoder in {folder} has no {name}")
        return folder / name

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if architecture.revision:  # `hf_hub_download` calls the hub even when it has the file.
        cached = try_to_load_from_cache(architecture.encoder, name, revision=architecture.revision)
        if isinstance(cached, str):
            return Path(cached)
    try:
        return Path(hf_hub_download(architecture.encoder, name, revision=architecture.revision))
    except Exception as error:  # The hub's and its HTTP client's errors have no common base.
        cause = str(error).strip().partition("\n")[0]
        raise FactmillError(
            f"cannot get {name} of the encoder {architecture.encoder} from Hugging Face: {cause}"
        ) from error
