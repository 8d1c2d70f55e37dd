"""The patterns of template rules: `{1}` and `{name|2}` are arguments, `{@date}` is a formatter."""

import functools
import re
from collections.abc import Sequence

from factmill.workers.marked_text import HOLE
from factmill.workers.wikitext.formatters import FORMATTERS, Arguments, Words

_FIELD = re.compile(r"\{([^{}]+)\}")


def render(patterns: Sequence[str], arguments: Arguments, words: Words) -> str:
    """Fill in the first pattern that has all the values it needs, or else the last, with holes."""
    for pattern in patterns:
        parts = list(_split(pattern))
        fields = parts[1::2]
        parts[1::2] = values = [_value(field, arguments, words) for field in fields]
        if all(
            value != HOLE or field[-1] == "|" for field, value in zip(fields, values, strict=True)
        ):
            break
    return "" if values and set(values) == {HOLE} else "".join(parts)


def check_pattern(template: str, pattern: object) -> None:
    if not isinstance(pattern, str):
        raise ValueError(
            f"the rule for '{template}' must be a pattern in quotes, or a list of them"
        )
    if {"{", "}"} & set(_FIELD.sub("", pattern)):
        raise ValueError(f"the rule for '{template}' has a stray brace: write a field as {{1}}")
    for field in _FIELD.findall(pattern):
        for name in field.split("|"):
            if name.startswith("@") and name[1:] not in FORMATTERS:
                known = ", ".join(f"@{formatter}" for formatter in FORMATTERS)
                raise ValueError(f"the rule for '{template}' uses {name}, not one of {known}")


@functools.cache
def _split(pattern: str) -> tuple[str, ...]:
    return tuple(_FIELD.split(pattern))


def _value(field: str, arguments: Arguments, words: Words) -> str:
    if field.endswith("?"):  # A switch: it must be there, but is not shown.
        return "" if arguments.get(field[:-1], "no").lower() not in ("no", "n") else HOLE
    for name in field.split("|"):
        is_formatter = name.startswith("@")
        if value := FORMATTERS[name[1:]](arguments, words) if is_formatter else arguments.get(name):
            return value
    return HOLE
