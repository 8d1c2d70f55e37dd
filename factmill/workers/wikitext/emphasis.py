"""Runs of apostrophes: italics go, and bold is marked."""

import re

from factmill.workers.marked_text import BOLD

_RUN = re.compile("(''+)")


def mark_bold(line: str) -> str:
    if "''" not in line:
        return line
    parts = _RUN.split(line)
    lengths = [len(run) for run in parts[1::2]]
    # Four are an apostrophe and bold, and any beyond five are apostrophes too.
    parts[1::2] = ["" if n == 2 else "'" * (n == 4 or max(n - 5, 0)) + BOLD for n in lengths]
    italics = sum(length == 2 or length >= 5 for length in lengths)
    bolds = sum(length >= 3 for length in lengths)
    if italics % 2 and bolds % 2 and 3 in lengths:
        # Neither is closed, so one bold is an apostrophe beside italics: ''Titanic'''s.
        triples = [2 * number + 1 for number, length in enumerate(lengths) if length == 3]
        parts[min(triples, key=lambda place: _reluctance(parts[place - 1]))] = "'"
    return "".join(parts)


def _reluctance(before: str) -> int:
    """MediaWiki picks the run after a one-letter word, else after a word, else after a space."""
    return 2 if before[-1:] == " " else 0 if before[-2:-1] == " " else 1
