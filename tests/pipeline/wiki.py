"""Small dumps to build from, and the rows that come out."""

from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import factmill

LEADS = [
    "'''Edvard Grieg''' (15 June 1843 – 4 September 1907) was a composer, born in [[Bergen]].",
    "'''Bergen''' is a city in [[Norway]].",
    "'''Nina Grieg''' (born 24 November 1845) was a singer. She married [[Edvard Grieg]].",
    "'''Norway''' is a country in [[Europe]]. Its capital is [[Oslo]].",
    "'''Ole Bull''' (5 February 1810 – 17 August 1880) was a violinist, born in [[Bjørgvin]].",
    "'''Edvard Grieg''' (born 1843) was a composer from [[Norway]]. He died in [[Bergen]].",
]
TITLES = ["Edvard Grieg", "Bergen", "Nina Grieg", "Norway", "Ole Bull", "Bjørgvin", "Oslo"]


class Article(NamedTuple):
    title: str
    text: str = ""
    revision: int = 1
    redirect: str | None = None


ARTICLES = {number + 1: Article(TITLES[number], LEADS[number]) for number in range(5)}


def write_dump(path, articles, language="en"):
    pages = [
        f"<page><title>{escape(title)}</title><ns>0</ns><id>{page_id}</id>"
        + (f"<redirect title={quoteattr(redirect)} />" if redirect else "")
        + f"<revision><id>{revision}</id>"
        + f"<text>{escape(f'#REDIRECT [[{redirect}]]' if redirect else text)}</text>"
        + "</revision></page>"
        for page_id, (title, text, revision, redirect) in articles.items()
    ]
    head = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{language}">'
    site = f"<siteinfo><dbname>{language}wiki</dbname><case>first-letter</case></siteinfo>"
    path.write_text("\n".join([head, site, *pages, "</mediawiki>"]), encoding="utf-8")
    return path


def rows(kb, query):
    with factmill.open(kb) as opened:
        return opened.sql(query).fetchall()


def contents(kb):
    """Every row of every table that does not tell of the KB's history."""
    with factmill.open(kb) as opened:
        tables = opened.generation.tables.keys() - {"changes"}
        return {name: opened.sql(f"from {name} order by all").fetchall() for name in tables}
