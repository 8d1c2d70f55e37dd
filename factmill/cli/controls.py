"""Keeping users' text from steering the terminal."""

import re

CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""What would move the cursor, start an escape sequence or reorder the rest of the line."""


def printable(text: str) -> str:
    """Spell control characters out, as Python does."""
    return CONTROLS.sub(lambda character: ascii(character[0])[1:-1], text)
