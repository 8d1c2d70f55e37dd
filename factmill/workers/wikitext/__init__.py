"""Wikitext to plain text, with the spans of its links, bold names and headings."""

from factmill.workers.wikitext.language import TemplateRules, parse_template_rules
from factmill.workers.wikitext.parser import WikitextParser
from factmill.workers.wikitext.site import Site
from factmill.workers.wikitext.templates import RunawayMarkupError

__all__ = ["RunawayMarkupError", "Site", "TemplateRules", "WikitextParser", "parse_template_rules"]
