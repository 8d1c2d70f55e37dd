"""Comments and tags. Those whose content is not wikitext go first, as in MediaWiki."""

import functools
import html
import re
from html.entities import html5

from factmill.workers.marked_text import HOLE, visible

_DROPPED = (
    "ref references gallery imagemap timeline graph score hiero mapframe maplink templatedata "
    "templatestyles includeonly inputbox categorytree indicator syntaxhighlight source pre "
    "table style script"
)
_FORMULAS = ("math", "chem", "ce")
_OPAQUE = re.compile(
    rf"<(?:!--|(nowiki|{'|'.join([*_DROPPED.split(), *_FORMULAS])})(?:\s[^<>]*+|/)?>)", re.I
)
_BLOCKS = "blockquote center dd div dl dt h[1-6] hr li ol p poem ul td th tr caption table"
_INLINE = (
    "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark noinclude onlyinclude q rb "
    "ruby s samp section small span strike strong sub sup time translate tt u var wbr rp rt nowiki"
)
_HTML = re.compile(
    rf"</?(?:({_BLOCKS.replace(' ', '|')})|(br)|{(_INLINE + ' ' + _DROPPED).replace(' ', '|')})"
    r"(?:[\s/][^<>]*+)?>",
    re.I,
)
_BOLD_TAG = re.compile(r"</?(?:b|strong)>", re.I)
_EXPONENT = re.compile(r"<sup>(?<=\d<sup>)(?=[-−+]?\d)")
_RUBY_READING = re.compile(r"<r[pt]>[^<]*+</r[pt]>")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w{2,32}));")
_ESCAPES = {ord(sign): f"&#{ord(sign)};" for sign in "<>[]{}|='*:_"}
_LATEX = re.compile(r"[\\{}]")


def strip_opaque(text: str) -> tuple[str, bool]:
    """Drop comments, references and the like. Also says whether all of them were closed."""
    kept = []
    position = 0
    unclosed: set[str] = set()  # Looking again for an end that is not there would be quadratic.
    while opening := _OPAQUE.search(text, position):
        kept.append(text[position : opening.start()])
        position = opening.end()
        name = (opening[1] or "").lower()
        if opening[0].endswith("/>"):
            kept.append(HOLE)
        elif name not in unclosed and (closing := _closing(name).search(text, position)):
            # A comment on a line of its own must not leave a blank one, which ends a paragraph.
            starts_line = text[opening.start() - 1] == "\n"
            kept.append(_stand_in(name, text[position : closing.start()]) or HOLE * starts_line)
            position = closing.end()
        else:
            unclosed.add(name)
            line_end = text.find("\n", position) if name else -1
            position = len(text) if line_end < 0 else line_end
    kept.append(text[position:])
    return "".join(kept), not unclosed


def strip_html(text: str) -> str:
    if "<" not in text:
        return text
    text = _EXPONENT.sub("^", _BOLD_TAG.sub("'''", _RUBY_READING.sub("", text)))
    return _HTML.sub(lambda tag: "\n" if tag[1] else " " if tag[2] else "", text)


def decode_entities(text: str) -> str:
    """Unlike a browser, MediaWiki wants the semicolon: `R&D&copy` stays as it is."""
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    character = html5.get(f"{entity[1]};", entity[0]) if entity[1] else html.unescape(entity[0])
    return " " if character.isspace() else visible(character)


@functools.cache
def _closing(name: str) -> re.Pattern[str]:
    return re.compile(rf"</{name}\s*>", re.I) if name else re.compile("-->")


def _stand_in(name: str, content: str) -> str:
    if name == "nowiki" or (name in _FORMULAS and not _LATEX.search(content)):
        return content.translate(_ESCAPES) or HOLE
    return HOLE if name else ""
