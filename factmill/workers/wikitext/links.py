"""Wikilinks and external links. Pictures go with their captions, and categories go too."""

import re

from factmill.workers.marked_text import HOLE, LABEL, LINK, LINK_END
from factmill.workers.wikitext.language import Language
from factmill.workers.wikitext.site import ARTICLES, CATEGORIES, FILES, Site

_PREFIXED = re.compile(r"\[\[([^\[\]|:\n]{1,40}+):([^\[\]|\n]*+)(\|?)")
_BRACKET = re.compile(r"[\[\]]|\n\n")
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
    for link in _PREFIXED.finditer(text):
        prefix, name, pipe = link.groups()
        if link.start() >= position and (
            site.namespace(f"{prefix}:") in (FILES, CATEGORIES)
            or _FILE_NAME.search(name[-12:])
            or (prefix in language.languages and not pipe)
        ):
            kept.append(text[position : link.start()])
            position = _end_of_link(text, link.end())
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
            if (is_foreign and ": " not in target) or site.namespace(target) != ARTICLES:
                return label
        targets.append(target)
        return f"{LINK}{len(targets) - 1}{LABEL}{label}{LINK_END}"

    text = _WIKILINK.sub(mark, text)
    if "[" in text or "]" in text:
        text = _STRAY_BRACKETS.sub("", _EXTERNAL.sub(lambda link: link[1] or HOLE, text))
    return text, targets


def _end_of_link(text: str, position: int) -> int:
    """Just past the closing brackets, or if there are none, the end of the paragraph."""
    depth = 2
    for bracket in _BRACKET.finditer(text, position):
        if bracket[0] == "\n\n":
            if not text.startswith(("]]", "|"), bracket.end()):
                return bracket.start()
            continue
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0:
            return bracket.end() + text.startswith("]", bracket.end())
    return len(text)
