"""What a wiki's settings mean for its titles."""

import html
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from factmill.workers.marked_text import visible

ARTICLES, FILES, CATEGORIES = 0, 6, 14

# Every MediaWiki site knows these names beside its own.
_SUBJECTS = {
    "user": 2,
    "project": 4,
    "wikipedia": 4,
    "file": FILES,
    "image": FILES,
    "mediawiki": 8,
    "template": 10,
    "help": 12,
    "category": CATEGORIES,
}
_CANONICAL = {"media": -2, "special": -1, "talk": 1, **_SUBJECTS} | {
    f"{name} talk": number + 1 for name, number in _SUBJECTS.items()
}


@dataclass(frozen=True, kw_only=True)
class Site:
    language: str | None = None
    namespaces: tuple[tuple[str, int], ...] = ()
    """The wiki's own name for each namespace, with its number."""
    capitalises_titles: bool = True

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return _CANONICAL | {name.casefold(): number for name, number in self.namespaces}

    def namespace(self, title: str) -> int:
        """A colon makes no namespace unless the wiki has one of that name."""
        prefix, colon, _ = title.partition(":")
        if not colon:
            return ARTICLES
        return self._numbers.get(prefix.replace("_", " ").strip().casefold(), ARTICLES)

    def normalise(self, target: str) -> str:
        """The title that a link's target stands for, with its `#section`."""
        if "%" in target or "&" in target or not target.isascii():
            target = unicodedata.normalize("NFC", visible(html.unescape(unquote(target))))
        title, _, section = " ".join(target.replace("_", " ").split()).partition("#")
        title = title.strip().removeprefix(":").lstrip()
        if self.capitalises_titles and len(initial := title[:1].upper()) == 1:
            # Georgian has capitals in Unicode, but MediaWiki does not use them.
            title = title if "ა" <= title[0] <= "ჿ" else initial + title[1:]
        return f"{title}#{section.lstrip()}" if section else title
