"""Content keys: a stored row is found again by a hash of all that made it."""

import hashlib

import orjson


def content_key(*parts: object) -> str:
    """Hash JSON-like values, dataclasses and named tuples to 32 hex digits."""
    encoded = orjson.dumps(parts, default=tuple, option=orjson.OPT_SORT_KEYS)
    return hashlib.blake2b(encoded, digest_size=16).hexdigest()
