"""Content keys: a stored row is found again by a hash of all that made it."""

import hashlib
import json


def content_key(*parts: object) -> str:
    """Hash JSON-like values, dataclasses and named tuples to 32 hex digits."""
    import orjson  # A machine that only trains can do without it.

    return _digest(orjson.dumps(parts, default=tuple, option=orjson.OPT_SORT_KEYS))


def text_key(text: str) -> str:
    """The same as `content_key(text)`."""
    return _digest(json.dumps([text], ensure_ascii=False).encode())


def _digest(encoded: bytes) -> str:
    return hashlib.blake2b(encoded, digest_size=16).hexdigest()
