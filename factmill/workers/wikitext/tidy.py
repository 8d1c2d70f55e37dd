"""Mending the punctuation around what was left out, such as a pronunciation."""

import re

from factmill.workers.marked_text import BOLD, HOLE, LABEL, LINK, LINK_END

_BRACKETED = re.compile(r"([(（\[])((?:[^()（）\[\]\n]++|\([^()\n]*+\))*+)([)）\]])")
_SEPARATOR = re.compile(r"([;,；，、])")
_MARKS = re.compile(f"{LINK}[0-9]+{LABEL}|[{LINK_END}{BOLD}]")
# A label with nothing left after it, or only the small words that stood between two holes.
_LEFT_OVER = re.compile(
    rf"(?:[^:{HOLE}]{{1,40}}:|[^:{HOLE}]{{0,30}}?pron(?:ounced|unciation|\.)(?: as)?)?"
    r"(?:\W|\b(?:or|and|also|locally|commonly|often|sometimes)\b|(?:US|UK|IPA):)*+",
    re.I,
)
_GAP = f"{HOLE}[ {HOLE}]*+"
_SPACE_BEFORE_STOP = re.compile(r" (?<![ .] ) *+([,.](?=\s[^.]|$)|[、。])")
_EMPTY_QUOTES = re.compile(f'"(?<!\\S"){_GAP}"|“{_GAP}”|「{_GAP}」')


def tidy(text: str) -> str:
    text = _BRACKETED.sub(_tidy_brackets, _EMPTY_QUOTES.sub(HOLE, text))
    pieces = re.split(f"({_GAP})", text)
    for number in range(1, len(pieces), 2):
        before, gap, after = pieces[number - 1 : number + 2]
        pieces[number] = " " * (" " in gap)
        if after[:1] in (",", ";", ".", ":", ")") and not after[1:2].isalnum():
            before = before.rstrip(" ")
            if before.endswith((",", ";")) or (before.endswith(":") and after[0] != ":"):
                before = before[:-1]
            elif before.endswith((".", "\n")) and (after[0] == "." or before[-1] == "\n"):
                pieces[number + 1] = after[1:]
            pieces[number - 1 : number + 1] = before, ""
    return _SPACE_BEFORE_STOP.sub(r"\1", "".join(pieces))


def _tidy_brackets(match: re.Match[str]) -> str:
    opening, inside, closing = match.groups()
    is_empty = not inside and match.string[match.start() - 1] == " "  # Unlike `f()`.
    if HOLE not in inside and inside.strip(" ,;") == inside and not is_empty:
        return match[0]
    parts = _SEPARATOR.split(_BRACKETED.sub(_tidy_brackets, inside))
    kept: list[str] = []
    separators = ""
    for part, separator in zip(parts[::2], [*parts[1::2], ""], strict=True):
        if part.strip() and not (HOLE in part and _LEFT_OVER.fullmatch(_MARKS.sub("", part))):
            kept += [";" if ";" in separators else separators[:1], part]
            separators = ""
        separators += separator
    inside = "".join(kept[1:]).strip(f" {HOLE}")
    return opening + inside + closing if inside else HOLE
