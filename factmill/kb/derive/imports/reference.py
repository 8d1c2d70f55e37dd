"""An existing KB to compare with: Wikidata's JSON, or N-Triples with Wikidata's IRIs."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from factmill.kb.derive.imports import formats, wikidata_json
from factmill.kb.derive.imports.files import Row, first_line, open_text, write_rows
from factmill.kb.derive.values import Value, date_value, period_value
from factmill.schemas.errors import FactmillError

_WIKIDATA = r"<https?://www\.wikidata\.org"
_STATEMENT = re.compile(
    rf"\s*{_WIKIDATA}/entity/(Q\d+)>\s*{_WIKIDATA}/prop/direct/(P\d+)>\s*"
    rf'(?:{_WIKIDATA}/entity/(Q\d+)>|"([^"]*)"\^\^<http://www\.w3\.org/2001/XMLSchema#(\w+)>)'
)
_SITELINK = re.compile(
    rf"<https://([a-z-]+)\.wikipedia\.org/wiki/([^>]+)> <http://schema\.org/about> "
    rf"{_WIKIDATA}/entity/(Q\d+)>"
)
_TRIPLE_OR_COMMENT = re.compile(r"\s*(?:#|$|[<_].*\.\s*(?:#.*)?$)")
_DATE = re.compile(r"([-+]?\d{1,9})(?:-(\d\d)(?:-(\d\d))?)?(?!\d)")
_CENTURY, _DECADE, _YEAR, _MONTH = 7, 8, 9, 10


def import_reference(source: str, out: Path) -> None:
    with open_text(source) as lines:
        first = first_line(lines)
        if wikidata_json.is_json(first):
            rows = wikidata_json.read_rows(first, lines, _entity_rows)
        else:
            rows = _triple_rows(chain([first], lines))
        if not write_rows(rows, formats.REFERENCE, out):
            raise FactmillError(
                f"{source} has no statements about Wikidata items: give Wikidata's JSON, or "
                "N-Triples with its entity/ and prop/direct/ IRIs"
            )


def _triple_rows(lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if statement := _STATEMENT.match(line):
            subject, relation, item, literal, datatype = statement.groups()
            if item:
                yield subject, relation, item, None, None
            elif datatype in ("decimal", "integer"):
                yield subject, relation, literal.lstrip("+"), None, None
            elif date := _triple_date(literal, datatype):
                yield subject, relation, date.value, date.earliest, date.latest
        elif link := _SITELINK.match(line):
            title = unquote(link[2]).replace("_", " ")
            yield link[3], f"{link[1].replace('-', '_')}wiki", title, None, None
        elif not _TRIPLE_OR_COMMENT.match(line):
            raise ValueError(f"line {number:,} is neither N-Triples nor Wikidata's JSON")


def _triple_date(literal: str, datatype: str) -> Value | None:
    date = _DATE.match(literal)
    if date is None or datatype not in ("dateTime", "date", "gYearMonth", "gYear"):
        return None
    year, month, day = (int(part) if part else None for part in date.groups())
    # Truthy dumps drop the precision, and fill in the first month and day.
    if datatype == "dateTime" and day in (0, 1):
        month, day = (None if month in (0, 1) else month), None
    return date_value(year or 0, month, day)


def _entity_rows(entity: wikidata_json.Entity) -> Iterator[Row]:
    subject = entity["id"]
    for sitelink in wikidata_json.sitelinks(entity):
        yield *sitelink, None, None
    for relation, value in wikidata_json.best_values(entity):
        match value:
            case {"id": str(item)}:
                yield subject, relation, item, None, None
            case {"entity-type": "item", "numeric-id": number}:
                yield subject, relation, f"Q{number}", None, None
            case {"amount": str(amount)}:
                yield subject, relation, amount.lstrip("+"), None, None
            case {"time": str()} if date := _json_date(value):
                yield subject, relation, date.label, date.earliest, date.latest


def _json_date(value: dict[str, Any]) -> Value | None:
    date = re.match(r"([-+]?\d+)-(\d\d)-(\d\d)", value["time"])
    precision = value.get("precision", _MONTH + 1)
    if date is None or precision < _CENTURY:
        return None
    year, month, day = map(int, date.groups())
    year += year < 0  # Wikidata's JSON has no year 0.
    if precision == _CENTURY:
        return period_value((year - 1) // 100 * 100, "century")
    if precision == _DECADE:
        return period_value(year // 10 * 10, "decade")
    month_known = precision > _YEAR and month > 0
    day_known = month_known and precision > _MONTH and day > 0
    return date_value(year, month if month_known else None, day if day_known else None)
