import csv
import datetime
import io
import itertools
import json
import sys
from contextlib import redirect_stdout
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factmill.cli.controls import CONTROLS
from factmill.cli.output import FORMATS, print_rows

texts = st.text(st.sampled_from('\x1b\x9b\u202e\n\r", =-東') | st.characters(codec="utf-8"))


class Terminal(io.StringIO):
    def isatty(self):
        return True


def printed(columns, rows, format, stream=io.StringIO):
    with redirect_stdout(stream()) as out:
        print_rows(columns, rows, format)
    return out.getvalue()


def test_a_table_aligns_wide_characters_and_numbers():
    rows = [("東京", 0.91234, None), ("[bold]a\nb", 12.0, True)]
    assert printed(["name", "p", "ok"], rows, "table").splitlines() == [
        "name              p  ok",
        "----------  -------  ----",
        "東京         0.9123",
        r"[bold]a\nb  12.0000  true",
    ]


def test_a_table_wraps_to_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    rows = [("Ada", "She was born in London in 1815.")]
    assert printed(["who", "sentence"], rows, "table", Terminal).splitlines()[2:] == [
        "Ada  She was born in",
        "     London in 1815.",
    ]


@pytest.mark.parametrize("format", FORMATS)
@given(text=texts)
def test_no_control_character_reaches_a_terminal(format, text):
    assert not CONTROLS.search(printed([text], [[text]], format, Terminal).replace("\n", ""))


@given(texts)
def test_json_and_csv_give_the_text_back(text):
    assert json.loads(printed(["a"], [[text]], "json")) == [{"a": text}]
    [_, [cell, _]] = csv.reader(io.StringIO(printed(["a", "b"], [[text, 1]], "csv"), newline=""))
    assert cell in (text, f"'{text}")


def test_csv_holds_no_formula():
    row = ["=1+1", "@x", " +A1", "-0044-03-15", "-5", -5, "a=b", None]
    assert printed(["=a"], [row], "csv") == "'=a\n'=1+1,'@x,' +A1,'-0044-03-15,-5,-5,a=b,\n"


def test_json_takes_what_duckdb_returns():
    row = [datetime.date(1815, 12, 10), Decimal("1.50"), float("nan"), {1: [2**100]}]
    assert json.loads(printed(["a", "a", "a_1", "b"], [row], "json")) == [
        {"a": "1815-12-10", "a_2": 1.5, "a_1": None, "b": {"1": [2**100]}}
    ]


def test_no_rows():
    assert [printed(["a"], [], format).split() for format in FORMATS] == [["a", "-"], ["a"], ["[]"]]


@pytest.mark.parametrize("format", FORMATS)
def test_rows_are_printed_as_they_come(format, monkeypatch):
    class ReaderThatLeaves(io.StringIO):
        def write(self, text):
            raise BrokenPipeError

    monkeypatch.setattr(sys, "stdout", ReaderThatLeaves())
    with pytest.raises(BrokenPipeError):
        print_rows(["n"], zip(itertools.count()), format)
