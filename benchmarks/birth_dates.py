"""Dates of birth that a KB found in prose, against the infoboxes of the dump it was built from.

python -m benchmarks.birth_dates KB DUMP.xml.bz2
"""

import argparse
import bz2
import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from xml.etree import ElementTree

from benchmarks.rederive import rederive

_FIELD = re.compile(r"\|\s*(?:birth_?date|date_of_birth|born)\s*=(.*)", re.IGNORECASE)
_TEMPLATE = re.compile(r"\|\s*(\d{4})\s*\|\s*(\d\d?)\s*\|\s*(\d\d?)")
_WRITTEN = re.compile(r"[A-Z][a-z]+ \d\d?, \d{4}|\d\d? [A-Z][a-z]+ \d{4}")


def infobox_dates(dump: str) -> Iterator[tuple[str, datetime.date]]:
    with bz2.open(dump) as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag.rpartition("}")[2] == "page":
                field = _FIELD.search(element.findtext("{*}revision/{*}text") or "")
                if field and (date := _date_in(field[1])):
                    yield element.findtext("{*}title", ""), date
                element.clear()


def _date_in(field: str) -> datetime.date | None:
    with suppress(ValueError):
        if numbers := _TEMPLATE.search(field):
            return datetime.date(*map(int, numbers.groups()))
        if written := _WRITTEN.search(field):
            form = "%B %d, %Y" if "," in written[0] else "%d %B %Y"
            return datetime.datetime.strptime(written[0], form).date()
    return None


def states(text: str, date: datetime.date) -> bool:
    day, month = rf"\b0?{date.day}(?:st|nd|rd|th)?", f"{date:%B}"
    return bool(re.search(rf"(?:{month}\s{day}|{day}\s{month}),?\s{date.year}", text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("dump")
    arguments = parser.parse_args()
    with rederive(arguments.kb) as kb:
        texts = dict(kb.sql("select title, text from out.documents").fetchall())
        found = dict(
            kb.sql("""
                select label, object from out.facts join out.entities on entity_id = subject_id
                where relation_id = 'P569' and doc_id is not null
            """).fetchall()
        )
    truth = {
        title: date.isoformat()
        for title, date in infobox_dates(arguments.dump)
        if states(texts.get(title, ""), date)
    }
    for title, date in truth.items():
        if found.get(title) != date:
            print(f"{title}: {found.get(title)} for {date}: {texts[title][:120]!r}")
    right = sum(found.get(title) == date for title, date in truth.items())
    answered = len(truth.keys() & found.keys())
    print(f"{len(truth)} pages: precision {right / answered:.1%}, recall {right / len(truth):.1%}")


if __name__ == "__main__":
    main()
