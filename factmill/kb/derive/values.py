"""Dates and numbers, from the way a language writes them to one value each."""

import calendar
import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from factmill.kb.derive.language import Language

_ISO_DATE = r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)"


class Value(NamedTuple):
    entity_id: str
    label: str
    value: str
    value_type: str
    precision: str | None = None
    unit: str | None = None
    earliest: int | None = None
    """A date's first day, as year · 10,000 + month · 100 + day."""
    latest: int | None = None


def date_value(year: int, month: int | None = None, day: int | None = None) -> Value | None:
    """None if there is no such date. Years are ISO 8601's, in which 1 BC is 0."""
    if month is not None and not 1 <= month <= 12:
        return None
    if month and day is not None and not 1 <= day <= calendar.monthrange(year, month)[1]:
        return None
    iso = "-".join([_iso_year(year), *(f"{part:02}" for part in (month, day) if part)])
    precision = "day" if day else "month" if month else "year"
    earliest = year * 10_000 + (month or 1) * 100 + (day or 1)
    latest = year * 10_000 + (month or 12) * 100 + (day or 31)
    return Value(f"date:{iso}", iso, iso, "date", precision, None, earliest, latest)


def period_value(year: int, precision: str) -> Value:
    """The decade or century that starts in a year. Its label is ISO 8601-2's: 196X, 19XX."""
    open_digits = {"decade": 1, "century": 2}[precision]
    # By another count a century ends with the round year, so that year agrees with both.
    last = year + {"decade": 9, "century": 100}[precision]
    iso = _iso_year(year)
    label = iso[:-open_digits] + "X" * open_digits
    period = (year * 10_000 + 101, last * 10_000 + 1231)
    return Value(f"date:{label}", label, iso, "date", precision, None, *period)


def _iso_year(year: int) -> str:
    return f"{'-' * (year < 0)}{abs(year):04}"


class ValueReader:
    """Date patterns may have the groups year, month, day, decade, century, era and bc."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._months = [re.compile(month) for month in language.months]
        month = "|".join(language.months)
        self._dates = [
            re.compile(language.date_prefix + pattern.replace("{month}", f"(?P<month>{month})"))
            for pattern in (_ISO_DATE, *language.dates)
        ]
        words = "|".join(sorted(language.number_words, key=len, reverse=True)) or "(?!)"
        multipliers = "|".join(language.multipliers) or "(?!)"
        tens = "|".join(word for word, n in language.number_words.items() if n >= 20) or "(?!)"
        self._number = re.compile(
            rf"(?P<currency>[a-z]{{0,2}}[$€£¥₹])? ?"
            rf"(?:(?P<digits>[-−]?(?:{language.digits}))"
            rf"|(?P<words>(?:(?:{tens})[ -]+)?(?:{words}))\b)"
            rf"(?P<multipliers>(?: ?(?:{multipliers})(?![a-z]))*)"
            # Latin letters right after digits are no unit: 6A, 1990s.
            rf"(?:(?:[ -]+|(?![a-z]))(?!(?:{words})$)(?P<unit>%|°?[^\W\d]{{1,12}}[23]?))?",
            re.IGNORECASE,
        )

    def read(self, text: str, kind: str) -> Value | None:
        """The value of a "date" or a "number", if the whole text is one."""
        text = " ".join(unicodedata.normalize("NFKC", text).split())
        return self._read_date(text.lower()) if kind == "date" else self._read_number(text)

    def _read_date(self, text: str) -> Value | None:
        match = next(filter(None, (pattern.fullmatch(text) for pattern in self._dates)), None)
        if match is None:
            return None
        parts = {name: part for name, part in match.groupdict().items() if part}
        if "century" in parts:
            century = self._integer(parts["century"])
            return period_value((century - 1) * 100, "century") if century else None
        if "decade" in parts:
            return period_value(int(parts["decade"]), "decade")
        year = self._integer(parts["year"]) + self._language.eras.get(parts.get("era", ""), 0)
        return date_value(
            1 - year if "bc" in parts else year,
            self._month(parts["month"]) if "month" in parts else None,
            int(parts["day"]) if "day" in parts else None,
        )

    def _month(self, text: str) -> int:
        named = (n for n, month in enumerate(self._months, 1) if month.fullmatch(text))
        return int(text) if text.isdecimal() else next(named)

    def _integer(self, text: str) -> int:
        if text.isdecimal():
            return int(text)
        return sum(self._language.number_words.get(word, 0) for word in re.split("[ -]+", text))

    def _read_number(self, text: str) -> Value | None:
        match = self._number.fullmatch(text)
        if match is None or (match["currency"] and match["unit"]):
            return None
        if match["digits"]:
            number = Decimal(re.sub("[, ]", "", match["digits"]).replace("−", "-"))
        else:
            number = Decimal(self._integer(match["words"].casefold()))
        for word, factor in self._language.multipliers.items():
            number *= factor ** match["multipliers"].lower().count(word)
        value = f"{number.normalize():f}"
        unit = match["currency"] or match["unit"] or None
        label = f"{value} {unit}" if unit else value
        return Value(f"number:{label}", label, value, "number", unit=unit)
