"""The wiki that a dump comes from, and its pages."""

import dataclasses
import functools
import re
import unicodedata
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, urlsplit

import orjson

from factmill.pipeline.sources import dump_xml
from factmill.pipeline.sources.options import ReadOptions
from factmill.schemas.documents import Page
from factmill.workers.wikitext import RunawayMarkupError, Site, WikitextParser
from factmill.workers.wikitext.site import ARTICLES

MAX_WIKITEXT_BYTES = 16 << 20
"""Wikimedia's wikis take pages of up to 2 MiB."""

_PROJECTS = "wiktionary|wikibooks|wikinews|wikiquote|wikisource|wikiversity|wikivoyage"
_WIKIMEDIA_HOST = re.compile(rf"([a-z-]+)\.(wikipedia|{_PROJECTS})\.org")
_WIKIMEDIA_NAME = re.compile(rf"([a-z]{{2,3}}(?:_[a-z_]+)?|simple)({_PROJECTS}|wiki)\b")
_NAMESPACE = re.compile(rb"""<namespace\s[^>]*?key=["'](-?\d+)["'][^>/]*>([^<]+)""")


@dataclass(frozen=True, kw_only=True)
class Wiki:
    name: str
    page_url: str | None
    """What goes before a title."""
    site: Site

    @classmethod
    def from_header(cls, header: bytes, file_name: str) -> Self:
        """Old dumps have no database name, and some have no site information at all."""
        base = dump_xml.element(header, "base") or ""
        language = dump_xml.attribute(header, "mediawiki", "xml:lang")
        name = dump_xml.element(header, "dbname") or _guess_name(base, file_name, language)
        page_url = re.sub(r"(?<=[/=])[^/=]*$", "", base) or None
        if (wikimedia := _WIKIMEDIA_NAME.fullmatch(name)) and (not base or ".org/wiki/" in base):
            project = "wikipedia" if wikimedia[2] == "wiki" else wikimedia[2]
            page_url = f"https://{wikimedia[1].replace('_', '-')}.{project}.org/wiki/"
        namespaces = _NAMESPACE.findall(header)
        site = Site(
            language=language.lower().partition("-")[0] if language else None,
            namespaces=tuple((dump_xml.unescape(name), int(key)) for key, name in namespaces),
            capitalises_titles=dump_xml.element(header, "case") != "case-sensitive",
        )
        return cls(name=name, page_url=page_url, site=site)

    def is_article(self, head: bytes) -> bool:
        if number := dump_xml.element(head, "ns"):
            return number == str(ARTICLES)
        return self.site.namespace(dump_xml.element(head, "title") or "") == ARTICLES


@dataclass(frozen=True)
class Article:
    raw: dump_xml.RawPage
    wiki: Wiki
    file: str
    options: ReadOptions

    def page(self) -> Page:
        if len(self.raw.revision) > MAX_WIKITEXT_BYTES:
            return self.skipped(f"over {MAX_WIKITEXT_BYTES >> 20} MB of wikitext")
        wikitext = dump_xml.revision_text(self.raw.revision)
        if wikitext is None:
            return self.skipped("the dump withholds its text")
        model = dump_xml.element(self.raw.revision[:2000], "model") or "wikitext"
        if model != "wikitext":
            return self.skipped(f"{model}, not wikitext")
        parser = _parser(self.wiki.site, orjson.dumps(self.options.templates))
        redirect = parser.redirect(wikitext, is_declared=b"<redirect" in self.raw.head)
        if redirect := redirect or dump_xml.attribute(self.raw.head, "redirect", "title"):
            return dataclasses.replace(self._identity(), redirect=redirect)
        if parser.is_disambiguation(wikitext):
            return dataclasses.replace(self.skipped("disambiguation page"), is_disambiguation=True)
        lead_only = self.options.sections == "lead"
        try:
            content = parser.content(wikitext, lead_only=lead_only)
        except RunawayMarkupError as error:
            return self.skipped(str(error))
        if not content.text:
            return self.skipped("no text in its lead" if lead_only and wikitext else "no text")
        return dataclasses.replace(self._identity(), content=content)

    def skipped(self, reason: str) -> Page:
        return dataclasses.replace(self._identity(), skip_reason=reason)

    def _identity(self) -> Page:
        title = unicodedata.normalize("NFC", dump_xml.element(self.raw.head, "title") or "")
        number = dump_xml.element(self.raw.head, "id") or ""
        page_id = int(number) if number.isdecimal() and len(number) < 19 else None
        path = quote(title.replace(" ", "_"), safe=";@$!*(),/~:")
        return Page(
            doc_id=f"{self.wiki.name}:{page_id or title}",
            title=title,
            location=f"{self.file}, page '{title}'",
            wiki=self.wiki.name,
            page_id=page_id,
            revision=dump_xml.revision_id(self.raw.revision),
            url=self.wiki.page_url and self.wiki.page_url + path,
        )


@functools.lru_cache(8)
def _parser(site: Site, templates_json: bytes) -> WikitextParser:
    return WikitextParser(site, orjson.loads(templates_json))


def _guess_name(base: str, file_name: str, language: str | None) -> str:
    host = urlsplit(base).hostname or ""
    if wikimedia := _WIKIMEDIA_HOST.fullmatch(host):
        return wikimedia[1].replace("-", "_") + wikimedia[2].removesuffix("pedia")
    named = _WIKIMEDIA_NAME.match(file_name)
    return host or (named[0] if named else f"{language or ''}wiki")
