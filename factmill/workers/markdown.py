"""Markdown to plain text, with the spans of its bold names and headings."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from factmill.schemas.documents import Content
from factmill.workers.marked_text import BOLD, HEADING, HOLE, content_from_marked, visible
from factmill.workers.plain_text import wrap_joint
from factmill.workers.wikitext.tags import decode_entities, strip_html, strip_opaque
from factmill.workers.wikitext.tidy import tidy

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(
    r"\A\s*+(---|\+\+\+)[ \t]*\n(?=[\w\"'-]+ ?[:=]).*?\n\1[ \t]*$", re.S | re.M
)
_FOOTNOTE = re.compile(r"^\[\^[^\[\]\s]++\]:.*|\[\^[^\[\]\s]++\]", re.M)
_WIKILINK = re.compile(r"\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")


def content_from_markdown(text: str) -> Content:
    """The prose alone: no front matter, code blocks, tables, pictures, footnotes or addresses."""
    text = "\n".join(visible(text).splitlines())
    tokens = _PARSER.parse(_FOOTNOTE.sub("", _FRONT_MATTER.sub("", text)))
    blocks = []
    for opening, token in pairwise([Token("", "", 0), *tokens]):
        if token.type == "html_block":
            blocks.append(_html_text(token.content))
        elif token.type == "inline" and opening.tag not in ("td", "th"):
            blocks.append(HEADING * (opening.type == "heading_open") + _inline_text(token))
    return content_from_marked(tidy(_WIKILINK.sub(r"\1", "\n".join(blocks))))


def _html_text(markup: str) -> str:
    text = strip_html(" ".join(strip_opaque(markup)[0].split())).replace("'''", BOLD)
    return decode_entities(re.sub(r"</?[a-zA-Z][^<>]*+>", "", text))


def _inline_text(inline: Token) -> str:
    first, *lines = "".join(_pieces(inline)).split("\n")
    return first + "".join(wrap_joint(*pair) + pair[1] for pair in pairwise([first, *lines]))


def _pieces(inline: Token) -> Iterator[str]:
    struck_out = 0
    for token in inline.children or []:
        struck_out += token.nesting * (token.tag == "s")
        if token.tag == "strong":
            yield BOLD
        elif token.tag == "br" or token.content.lower().startswith("<br"):
            yield "\n"
        elif struck_out or token.type == "image":
            yield HOLE
        elif token.type in ("text", "code_inline"):
            yield visible(token.content)
