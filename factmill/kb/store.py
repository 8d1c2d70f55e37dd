"""Reading a KB's manifest."""

from factmill.kb.manifest import MANIFEST_FILE, Generation, Manifest
from factmill.kb.storage import Storage
from factmill.schemas.errors import FactmillError


def read_manifest(storage: Storage) -> Manifest:
    data = storage.read(MANIFEST_FILE)
    if data is None:
        raise FactmillError(f"{storage.location} is not a KB: it has no {MANIFEST_FILE}")
    try:
        return Manifest.from_json(data)
    except (ValueError, KeyError, TypeError) as error:
        raise FactmillError(
            f"{storage.location} is not a KB: its {MANIFEST_FILE} is not factmill's"
        ) from error


def current_generation(storage: Storage) -> Generation:
    if generation := read_manifest(storage).current:
        return generation
    raise FactmillError(f"the build of {storage.location} has not finished: run it again to resume")
