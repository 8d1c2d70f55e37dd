"""Wikilinks and external links. Pictures go with their captions, and categories go too."""

import re

from factmill.workers.marked_text import HOLE, LABEL, LINK, LINK_END
from factmill.workers.wikitext.language import Language
from factmill.workers.wikitext.site import ARTICLES, CATEGORIES, FILES, Site

_PREFIXED = re.compile(r"\[\[([^\[\]|:\n]{1,40}+):([^\[\]|\n]*+)(\|?)")
_BRACKETS = re.compile(r"\[\[|\]\]")
_FILE_NAME = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|webp|og[agv]|webm|pdf)\s*$", re.I)
# The letters that follow a link are part of it, in the scripts that put spaces between words.
_WIKILINK = re.compile(
    r"\[\[([^\[\]|\n]*+)(?:\|((?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+))?\]\]([a-zß-öø-ÿα-ωа-яё]*+)"
)
_EXTERNAL = re.compile(r"\[(?:(?:https?:|ftp:)?//|mailto:)[^\s\[\]]*+ *+([^\[\]\n]*+)\]", re.I)
_STRAY_BRACKETS = re.compile(r"\[\[(?:[^\[\]|\n]{0,255}+\|)?|\]\]")


def drop_embedded(text: str, site: Site, language: Language) -> str:
    """Drop the links that are not shown as text: files, categories and other languages' pages."""
    kept = []
    position = 0
    may_span_lines = True  # After one link that never ends, looking that far would be quadratic.
    for link in _PREFIXED.finditer(text):
        prefix, name, pipe = link.groups()
        if link.start() >= position and (
            site.namespace(f"{prefix}:") in (FILES, CATEGORIES)
            or _FILE_NAME.search(name[-12:])
            or (prefix in language.languages and not pipe)
        ):
            kept.append(text[position : link.start()])
            end = _end_of_link(text, link.end(), len(text)) if may_span_lines else None
            may_span_lines = end is not None
            position = end or _end_within_line(text, link.end())
    return HOLE.join([*kept, text[position:]])


def mark_links(text: str, site: Site, language: Language) -> tuple[str, list[str]]:
    """Leave each link's label. Links to articles are marked, and their targets listed."""
    targets: list[str] = []

    def mark(link: re.Match[str]) -> str:
        written, label, trail = link.groups()
        label = (label or written.strip().removeprefix(":")) + trail
        target = site.normalise(written.replace(HOLE, ""))
        if not target or target[0] == "#":
            return label
        if ":" in target:
            prefix = target.partition(":")[0].lower()
            is_foreign = prefix in language.interwiki or prefix in language.languages
            if is_foreign or site.namespace(target) != ARTICLES:
                return label
        targets.append(target)
        return f"{LINK}{len(targets) - 1}{LABEL}{label}{LINK_END}"

    text = _WIKILINK.sub(mark, text)
    if "[" in text or "]" in text:
        text = _STRAY_BRACKETS.sub("", _EXTERNAL.sub(lambda link: link[1] or HOLE, text))
    return text, targets


def _end_of_link(text: str, start: int, limit: int) -> int | None:
    """Just past the closing brackets. A caption may hold links, and may end with one."""
    depth = 1
    for brackets in _BRACKETS.finditer(text, start, limit):
        depth += 1 if brackets[0] == "[[" else -1
        if depth == 0:
            return brackets.end() + text.startswith("]", brackets.end())
    return None


def _end_within_line(text: str, start: int) -> int:
    line_end = text.find("\n", start) % (len(text) + 1)
    return _end_of_link(text, start, line_end) or line_end
