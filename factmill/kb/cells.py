"""A query's values as JSON and as spreadsheet cells."""

import re
from decimal import Decimal

import orjson

# Both patterns read the same in Python and in DuckDB.
_FORMULA = "^[ \t\r\n]*[-+=@－＋＝＠]"
_NUMBER = r"[-+]?[0-9]+(\.[0-9]+)?"
_starts_formula = re.compile(_FORMULA).match
_is_number = re.compile(_NUMBER).fullmatch


def defuse(text: str) -> str:
    """Put a quote before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _starts_formula(text) and not _is_number(text) else text


def defuse_sql(text: str) -> str:
    """`defuse`, for an SQL expression."""
    runs = f"regexp_matches({text}, '{_FORMULA}') and not regexp_full_match({text}, '{_NUMBER}')"
    return f"if({runs}, '''' || {text}, {text})"


def to_json(value: object) -> str:
    """Any value that DuckDB returns. Dates are ISO strings; NaN and infinity are null."""
    try:
        return orjson.dumps(value, default=_plain, option=orjson.OPT_NON_STR_KEYS).decode()
    except orjson.JSONEncodeError:  # orjson stops at 64 bits, and DuckDB at 128.
        return orjson.dumps(_widen(value), default=_plain).decode()


def _plain(value: object) -> object:
    return orjson.Fragment(str(value)) if isinstance(value, Decimal) else str(value)


def _widen(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _widen(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [_widen(member) for member in value]
    return Decimal(value) if type(value) is int else value
