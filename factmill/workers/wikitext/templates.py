"""Replacing templates by the prose that they stand for, innermost first."""

import re

from factmill.workers.marked_text import HOLE
from factmill.workers.wikitext.language import Language, template_name
from factmill.workers.wikitext.patterns import render

MAX_GROWTH = 20
"""How many times its own length a page's templates may write, at all depths together."""

_BLANK = f" \n\t{HOLE}"
_MAX_NAME = 300
_BRACES = re.compile(r"\{\{(?:\{[^{}]*+\}\}\}|([^{}]*+)\}\})?|\}\}")
_ARGUMENT = re.compile(r"\|(?:([^|=\[<]*+)=)?((?:[^|\[]++|\[\[[^\[\]]*+\]\]|\[)*+)")
_UNCLOSED_CALL = re.compile(r"[^\n]*+(?:\n[ \t]*+[|}*][^\n]*+)*+")


class RunawayMarkupError(Exception):
    """Templates nest or grow far beyond anything in a real page."""


class TemplateExpander:
    """Expands one page."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._budget = 0
        self.unknown: list[str] = []
        self.all_closed = True

    def expand(self, text: str) -> str:
        self._budget = MAX_GROWTH * len(text) + 1000
        pieces: list[str] = []
        calls: list[tuple[int, int]] = []  # Where each open call starts in `pieces` and `unknown`.
        position = 0
        for braces in _BRACES.finditer(text):
            pieces.append(text[position : braces.start()])
            position = braces.end()
            if braces[1] is not None:
                pieces.append(self._call(braces[1], len(self.unknown)))
            elif braces[0] == "{{":
                calls.append((len(pieces), len(self.unknown)))
            elif braces[0] == "}}" and calls:
                start, unknown_before = calls.pop()
                pieces[start:] = [self._call("".join(pieces[start:]), unknown_before)]
        pieces.append(text[position:])
        self.all_closed = not calls
        for start, _ in reversed(calls):
            rest = _UNCLOSED_CALL.sub(HOLE, "".join(pieces[start:]), count=1)
            pieces[start:] = [self._spend(rest)]
        return "".join(pieces)

    def _call(self, body: str, unknown_before: int) -> str:
        head = body[:_MAX_NAME].partition("|")[0]
        rule = self._language.rule(head)
        if not rule:
            del self.unknown[unknown_before:]  # What a dropped template holds is not missed.
            if rule is None:
                self.unknown.append(template_name(head))
            return HOLE
        name = template_name(head)
        if name.endswith(":"):  # A parser function's first argument follows a colon.
            body = body.replace(":", "|", 1)
        text = render(rule, _arguments(body) | {"template": name}, self._language.words)
        # An equals sign in the result must not name an argument of the template around it.
        return self._spend(text.replace("=", "&#61;")) or HOLE

    def _spend(self, text: str) -> str:
        self._budget -= len(text)
        if self._budget < 0:
            raise RunawayMarkupError("its templates are nested too deeply")
        return text


def _arguments(body: str) -> dict[str, str]:
    """The arguments that hold anything. Those without a name are numbered from 1."""
    arguments = {}
    count = 0
    for name, value in _ARGUMENT.findall(body):
        count += not name
        if value := value.strip(_BLANK):
            arguments[name.strip(_BLANK) or str(count)] = value
    return arguments
