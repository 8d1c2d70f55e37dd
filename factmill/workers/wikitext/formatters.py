"""The parts of templates that a pattern cannot express: dates, quantities and lists."""

import re
from collections.abc import Callable, Mapping
from itertools import count, takewhile
from typing import Any

Arguments = Mapping[str, str]
Words = Mapping[str, Any]
"""The `words` section of a language's table."""

_NUMBER = re.compile(r"([-−+]?)([0-9]+)(\.[0-9]+)?")
_AMOUNT = re.compile(r"[-−+]?\.?[0-9]")
_NOT_A_NAME = re.compile(r"\b(?:listen|play|hear|pronun|pronoun|audio|help)|[ˈˌː/\x06]", re.I)
_THOUSANDS = re.compile(r"[0-9]{3}(?=[0-9])")


def date(arguments: Arguments, words: Words) -> str:
    """From a year, month and day, as far as they are given. A date in words stays as it is."""
    year, month, day = (
        arguments.get(name) or arguments.get(str(number), "")
        for number, name in enumerate(("year", "month", "day"), 1)
    )
    if iso := re.fullmatch(r"([0-9]{4})-([0-9]{2})(?:-([0-9]{2}))?", year):
        year, month, day = iso.groups("")
    month, day = month.lstrip("0"), day.lstrip("0")
    if not (year.isdecimal() and month):
        return year
    month = dict(zip(map(str, count(1)), words["months"], strict=False)).get(month, month)
    order = arguments.get("df", "").lower()
    form = "month" if not day else "day_first" if order[:1] in ("y", "d", "1", "t") else "day"
    return str(words["dates"][form]).format(year=year, month=month, day=day)


def day_first_date(arguments: Arguments, words: Words) -> str:
    is_american = arguments.get("df", "").lower() == "us"
    return date({**arguments, "df": "no" if is_american else "yes"}, words)


def number(arguments: Arguments, words: Words) -> str:
    return _grouped(arguments.get("1", ""))


def quantity(arguments: Arguments, words: Words) -> str:
    """An amount or range in the unit that the author gave: `5|to|7|km|mi`, `6|ft|2|in|cm`."""
    values = [*_unnamed(arguments), "", ""]
    parts = [_grouped(values[0])]
    position = 1
    while joint := words["ranges"].get(values[position]):
        parts += [joint, _grouped(values[position + 1])]
        position += 2
        values += ["", ""]
    unit, *rest = values[position:]
    parts += [" ", words["units"].get(unit, unit)]
    if len(rest) > 1 and _AMOUNT.match(rest[0]) and rest[1].isalpha():
        parts += [" ", rest[0], " ", rest[1]]
    return "".join(parts).strip()


def coordinates(arguments: Arguments, words: Words) -> str:
    """Nothing, if they are shown beside the title only."""
    if arguments.get("display") in ("title", "t"):
        return ""
    values = [value for value in _unnamed(arguments) if ":" not in value]
    if len(values) < 4:
        return ", ".join(values)
    halves = values[: len(values) // 2], values[len(values) // 2 :]
    return " ".join("".join(map(str.__add__, half[:-1], "°′″")) + half[-1] for half in halves)


def language(arguments: Arguments, words: Words) -> str:
    """The name for a code, which is in the template's name or is its first argument."""
    code = arguments["template"].partition("lang-")[2] or arguments.get("1", "")
    name = words["languages"].get(code.partition("-")[0].lower(), "")
    return "" if arguments.get("label") == "none" else str(name)


def chinese(arguments: Arguments, words: Words) -> str:
    """A name in its scripts and romanisations, then its literal meaning."""
    names = dict.fromkeys(arguments[key] for key in ("1", "c", "s", "t", "p") if key in arguments)
    return "; ".join([*names, *([f"lit. '{arguments['l']}'"] if "l" in arguments else [])])


def spoken(arguments: Arguments, words: Words) -> str:
    """A recording's label, if it is the name that is spoken and not an invitation to listen."""
    label = arguments.get("2", "")
    return "" if _NOT_A_NAME.search(label) else label


def _joined(separator: str) -> Callable[[Arguments, Words], str]:
    return lambda arguments, _: separator.join(v for k, v in arguments.items() if k.isdecimal())


def _last(arguments: Arguments, words: Words) -> str:
    return next((value for name, value in reversed([*arguments.items()]) if name.isdecimal()), "")


def _unnamed(arguments: Arguments) -> list[str]:
    return list(takewhile(bool, (arguments.get(str(number), "") for number in count(1))))


def _grouped(amount: str) -> str:
    if not (match := _NUMBER.fullmatch(amount)):
        return amount
    sign, whole, fraction = match.groups("")
    return sign + _THOUSANDS.sub(r"\g<0>,", whole[::-1])[::-1] + fraction


FORMATTERS: dict[str, Callable[[Arguments, Words], str]] = {
    "date": date,
    "day_first_date": day_first_date,
    "number": number,
    "quantity": quantity,
    "coordinates": coordinates,
    "language": language,
    "chinese": chinese,
    "spoken": spoken,
    "list": _joined(", "),
    "words": _joined(" "),
    "joined": _joined(""),
    "last": _last,
}
