"""The order of the passes. Each is linear in the page's length, whatever its markup."""

import re

from factmill.schemas.documents import Content
from factmill.workers.marked_text import content_from_marked, visible
from factmill.workers.wikitext.blocks import prose_blocks
from factmill.workers.wikitext.emphasis import mark_bold
from factmill.workers.wikitext.language import Language, TemplateRules
from factmill.workers.wikitext.links import drop_embedded, mark_links
from factmill.workers.wikitext.site import Site
from factmill.workers.wikitext.tags import decode_entities, strip_html, strip_opaque
from factmill.workers.wikitext.templates import TemplateExpander
from factmill.workers.wikitext.tidy import tidy

_HEADING = re.compile(r"\n=[^\n]*=[ \t]*+(?:\n|<!--)")
_REDIRECT = re.compile(r"\s*+#(\w+)\s*+:?\s*+\[\[([^\[\]|\n]+)[|\]]")


class WikitextParser:
    def __init__(self, site: Site | None = None, templates: TemplateRules | None = None) -> None:
        self._site = site or Site()
        self._language = Language(self._site.language, templates or {})
        names = "|".join(re.escape(name) for name in self._language.disambiguation)
        names = names.replace(r"\*", r"[^{}|\n]{0,40}").replace(r"\ ", "[ _]")
        self._disambiguation = re.compile(rf"\{{\{{\s*+(?i:{names})\s*+[|}}]")

    def content(self, wikitext: str, *, lead_only: bool = False) -> Content:
        """The page's prose, or that before its first heading. May raise RunawayMarkupError."""
        heading = _HEADING.search(wikitext) if lead_only else None
        text, unknown, all_closed = self._expand(wikitext[: heading.start() if heading else None])
        if heading and not all_closed:  # The heading may lie in a comment or a template.
            text, unknown, _ = self._expand(wikitext)
        text = drop_embedded(text, self._site, self._language)
        blocks = prose_blocks(text, self._language.appendices, lead_only)
        text, targets = mark_links("\n".join(blocks), self._site, self._language)
        text = "\n".join(map(mark_bold, strip_html(text).split("\n")))
        return content_from_marked(tidy(decode_entities(text)), targets, unknown)

    def redirect(self, wikitext: str, *, is_declared: bool = False) -> str | None:
        """The target, if the page is a redirect. One that is declared may use any language."""
        match = _REDIRECT.match(wikitext)
        if match and (is_declared or match[1].lower() == "redirect"):
            return self._site.normalise(match[2])
        return None

    def is_disambiguation(self, wikitext: str) -> bool:
        def is_flagged(text: str) -> bool:
            return "__DISAMBIG__" in text or bool(self._disambiguation.search(text))

        return is_flagged(wikitext) and is_flagged(strip_opaque(wikitext)[0])

    def _expand(self, wikitext: str) -> tuple[str, list[str], bool]:
        text, tags_closed = strip_opaque(visible(wikitext))
        expander = TemplateExpander(self._language)
        return expander.expand(text), expander.unknown, tags_closed and expander.all_closed
