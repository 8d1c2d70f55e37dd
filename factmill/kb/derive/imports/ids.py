"""Wikidata ids, from `page_props.sql.gz`, a Wikidata JSON dump, or a table of titles and QIDs."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from urllib.parse import unquote

from factmill.kb.derive.imports import formats, wikidata_json
from factmill.kb.derive.imports.files import Row, first_line, open_text, write_rows
from factmill.schemas.errors import FactmillError

_DATABASE = re.compile(r"-- Host: .*Database: (\w+)")
_PAGE_PROPERTY = re.compile(r"\((\d+),\s*'wikibase_item',\s*'[Qq](\d+)'")
_QID = re.compile(r"(?:wd:|https?://www\.wikidata\.org/(?:entity|wiki)/)?[Qq]([1-9]\d*)")
_PAGE_URL = re.compile(r"https?://([a-z-]+)\.wikipedia\.org/wiki/(.+)")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_SAMPLE_LINES = 200


def import_ids(source: str, out: Path) -> None:
    with open_text(source) as lines:
        first = first_line(lines)
        if ".sql" in Path(source).suffixes or first.startswith(("-- ", "/*", "INSERT INTO")):
            rows = _page_properties(chain([first], lines))
        elif wikidata_json.is_json(first):
            rows = wikidata_json.read_rows(first, lines, _sitelinks)
        else:
            rows = _table(chain([first], lines))
        if not write_rows(rows, formats.IDS, out):
            raise FactmillError(
                f"{source} has no Wikidata ids: give page_props.sql.gz, a Wikidata JSON dump "
                "with sitelinks, or a table of titles and QIDs"
            )


def _sitelinks(entity: wikidata_json.Entity) -> list[Row]:
    return [(wiki, None, title, qid) for qid, wiki, title in wikidata_json.sitelinks(entity)]


def _page_properties(lines: Iterator[str]) -> Iterator[Row]:
    wiki = None
    for line in lines:
        if database := _DATABASE.match(line):
            wiki = database[1]
        for page_id, number in _PAGE_PROPERTY.findall(line):
            yield wiki, int(page_id), None, f"Q{number}"


def _table(lines: Iterator[str]) -> Iterator[Row]:
    """Rows without a QID, such as a header, are passed over."""
    sample = list(islice(lines, _SAMPLE_LINES))
    tables = {delimiter: _with_qid(_split(iter(sample), delimiter)) for delimiter in "\t,;|"}
    delimiter = max(tables, key=lambda each: len(tables[each]))
    if not tables[delimiter]:
        return
    qid_column, title_column = _columns(tables[delimiter], _split(iter(sample), delimiter))
    width = max(qid_column, title_column)
    usual_length = min(map(len, tables[delimiter]))
    for cells in _split(chain(sample, lines), delimiter):
        if (
            len(cells) > usual_length == 2 and delimiter == ","
        ):  # A title with a comma and no quotes: Paris, Texas,Q2
            first, *middle, last = cells
            is_first = title_column == 0
            title = ", ".join([first, *middle] if is_first else [*middle, last]).strip(", ")
            cells = [title, last] if is_first else [first, title]
        if len(cells) > width and (qid := _QID.fullmatch(cells[qid_column].strip())):
            wiki, title = _page(cells[title_column])
            if title:
                yield wiki, None, title, f"Q{qid[1]}"


def _split(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter != "\t":
        yield from csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        return
    # Most tab-separated files have no quoting, and a title may open with a quotation mark.
    for line in lines:
        cells = line.rstrip("\n").split("\t")
        yield [_unquoted(cell) for cell in cells] if '"' in line else cells


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _with_qid(rows: Iterator[list[str]]) -> list[list[str]]:
    return [row for row in rows if len(row) > 1 and any(_QID.fullmatch(c.strip()) for c in row)]


def _columns(rows: list[list[str]], all_rows: Iterator[list[str]]) -> tuple[int, int]:
    """Which columns have the QIDs and the titles."""
    shortest = min(map(len, rows))
    columns = list(zip(*(row for row in rows if len(row) == shortest), strict=True))
    qids = max(
        range(shortest), key=lambda n: sum(bool(_QID.fullmatch(c.strip())) for c in columns[n])
    )
    wordy = [n for n in range(shortest) if n != qids and re.search(r"[^\d\s]", "".join(columns[n]))]
    if len(wordy) == 1 or shortest == 2:
        return qids, wordy[0] if wordy else 1 - qids
    for row in islice(all_rows, 10):
        for n in wordy:
            if n < len(row) and re.fullmatch(r"(page.?)?title|article", row[n].strip().lower()):
                return qids, n
    raise ValueError("it is unclear which column has the titles: head it 'title'")


def _page(cell: str) -> tuple[str | None, str]:
    wiki, title = None, cell
    if url := _PAGE_URL.fullmatch(cell.strip()):
        wiki, title = f"{url[1].replace('-', '_')}wiki", unquote(url[2])
    return wiki, unicodedata.normalize("NFC", " ".join(title.replace("_", " ").split()))
