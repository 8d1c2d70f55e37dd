import functools
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factmill.schemas.documents import Content, Span
from factmill.schemas.errors import FactmillError
from factmill.workers.segmenter import Segmenter
from factmill.workers.sentences import MAX_SENTENCE_WORDS

segmenter = functools.cache(Segmenter)


@pytest.fixture
def segment():
    return segmenter("en")


@pytest.mark.parametrize(
    "sentences",
    [
        ["It reached No. 1 in May.", "It fell."],
        ["He moved to the U.S.", "He joined the U.S. Navy under Lt. Ward and Dr. Dre."],
        ['She said "Go."', '"Why?" he asked.'],
        ["Odo (b. 1040; fl. 1080. See below) was an abbot.", "1102 was his last year."],
        ["J. R. R. Tolkien wrote it (in 1937.)", "Yahoo! bought nothing."],
    ],
)
def test_sentences(segment, sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in segment(Content(text=text)).sentences()] == sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["松山市は愛媛県にある。", "人口は約50万人！", "城もある"],
        ["彼は「行く。すぐ行く。」と言った。", "「なぜ？」", "「雨だから。」"],
        ["モーニング娘。は歌手である（1997年結成。後述）。", "J．Smithが書いた．", "終わり。"],
    ],
)
def test_japanese_sentences(sentences):
    text = "".join(sentences)
    assert [text[a:b] for a, b in segmenter("ja")(Content(text=text)).sentences()] == sentences


def test_japanese_without_its_dictionary_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sudachidict_core", None)
    with pytest.raises(FactmillError, match=r"extra \[ja\]"):
        Segmenter("ja")


def test_lines_end_sentences_and_headings_are_none(segment):
    content = Content(text="First item\nLife\nSecond item", headings=[Span(11, 15)])
    assert segment(content).sentences() == [(0, 10), (16, 27)]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("unit", ["word ", "(", "a-", "東京", "㍿"])
def test_endless_sentences_and_words_are_cut(language, unit):
    text = unit * 20_000
    segments = segmenter(language)(Content(text=text))
    assert max(b - a for a, b in pairwise(segments.sentence_bounds)) <= MAX_SENTENCE_WORDS
    assert segments.words[-1, 1] == len(text.rstrip())


@pytest.mark.parametrize("language", ["en", "ja"])
@given(
    st.text(st.sampled_from(list("aBé東京の。「」・㍿ｶﾞ😀.!\"'()-, \n\t\xa0\u2028\r")), max_size=60)
)
def test_words_cover_all_but_the_spaces(language, text):
    segments = segmenter(language)(Content(text=text))
    words = [text[start:end] for start, end in segments.words]
    assert all(words)
    assert "".join(words) == "".join(text.split())
    assert "".join("".join(text[a:b].split()) for a, b in segments.sentences()) == "".join(words)
