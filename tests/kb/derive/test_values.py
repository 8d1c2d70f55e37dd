import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factmill.kb.derive.language import load_language
from factmill.kb.derive.values import ValueReader

READERS = {code: ValueReader(load_language(code)) for code in ("en", "ja", "xx")}


@pytest.mark.parametrize(
    ("language", "text", "value", "precision"),
    [
        ("en", "4th of May, 1961", "1961-05-04", "day"),
        ("en", "Sept.\xa09 , 1999", "1999-09-09", "day"),
        ("en", "Monday, March 3rd 2003", "2003-03-03", "day"),
        ("en", "May 1961", "1961-05", "month"),
        ("en", "c. 476", "0476", "year"),
        ("en", "mid-1961", "1961", "year"),
        ("en", "15 March 44 BC", "-0043-03-15", "day"),
        ("en", "AD 9", "0009", "year"),
        ("en", "the late 1960s", "1960", "decade"),
        ("en", "19th-century", "1800", "century"),
        ("en", "the twenty-first century", "2000", "century"),
        ("ja", "１９６１年5月4日", "1961-05-04", "day"),
        ("ja", "昭和36年5月", "1961-05", "month"),
        ("ja", "平成元年", "1989", "year"),
        ("ja", "1961年(昭和36年)5月4日", "1961-05-04", "day"),
        ("ja", "紀元前44年", "-0043", "year"),
        ("xx", "1961-05-04", "1961-05-04", "day"),
    ],
)
def test_dates(language, text, value, precision):
    date = READERS[language].read(text, "date")
    assert (date.value, date.precision) == (value, precision)


@pytest.mark.parametrize(
    "text", ["4 May", "82", "1961–1975", "01/02/2024", "30 February 1961", "the last century"]
)
def test_what_is_no_single_date_is_left_as_written(text):
    assert READERS["en"].read(text, "date") is None


@pytest.mark.parametrize(
    ("language", "text", "label"),
    [
        ("en", "2,060,000", "2060000"),
        ("en", "Twenty - two", "22"),
        ("en", "two dozen", "24"),
        ("en", "4.64 million", "4640000"),
        ("en", "$ 46 \xa0 million", "46000000 $"),
        ("en", "0.920 %", "0.92 %"),
        ("en", "−7.3 km²", "-7.3 km2"),
        ("ja", "1.5万人", "15000 人"),
    ],
)
def test_numbers(language, text, label):
    assert READERS[language].read(text, "number").label == label


@pytest.mark.parametrize("text", ["2–2", "1,23", "tenant", "two three", "1990s", "6A"])
def test_what_is_no_number_is_left_as_written(text):
    assert READERS["en"].read(text, "number") is None


@given(
    st.dates(datetime.date(100, 1, 1)),
    st.sampled_from(["{d.day} {d:%B} {d.year}", "{d:%b} {d.day}, {d.year}"]),
)
def test_a_written_date_reads_back_and_lies_within_its_year(day, form):
    date, year = (READERS["en"].read(text, "date") for text in (form.format(d=day), str(day.year)))
    assert date.value == day.isoformat()
    assert year.earliest <= date.earliest == date.latest <= year.latest


PIECES = [
    "1",
    "0",
    "1961",
    "٣",
    " ",
    "-",
    ",",
    ".",
    "may",
    "İ",
    "ſix",
    "bc",
    "th",
    "century",
    "年",
    "月",
    "万",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text(), st.sampled_from(list(READERS)))
def test_any_text_gives_a_value_of_the_kind_asked_for_or_none(text, language):
    for kind in ("date", "number"):
        value = READERS[language].read(text, kind)
        assert value is None or value.entity_id == f"{kind}:{value.label}"
