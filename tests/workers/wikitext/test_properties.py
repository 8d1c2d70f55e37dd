import contextlib
import time
import unicodedata

import mwparserfromhell
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factmill.workers.wikitext import RunawayMarkupError, Site, WikitextParser

PARSER = WikitextParser()
MARKUP = [
    *["{{", "}}", "[[", "]]", "[", "]", "|", "=", "==", "''", "'''", "(", ")", ",", ";", ".", '"'],
    *["<!--", "-->", "<ref>", "</ref>", "<nowiki>", "<b>", "{|", "|}", "*", ":", "&#1;", "&#769;"],
    *["{{nowrap|", "{{cn}}", "{{convert|1|", "[[File:a.jpg|", "[[a|", "[http://a ", "\n==h==\n"],
    *[" ", "\n", "\n\n", "\x01", "\x04", "e", "\u0301", "ᄀ", "ᅡ", "東京", "👩‍🔬", "1"],
]

words = st.lists(st.sampled_from(["Ada", "Zoë", "東京", "👩‍🔬x", "1815"]), min_size=1, max_size=3)
phrases = words.map(" ".join)
inline = st.one_of(
    phrases,
    phrases.map("'''{}'''".format),
    phrases.map("''{}''".format),
    phrases.map("[[{}]]".format),
    st.builds("[[{}|{}]]".format, phrases, phrases),
    st.builds("'''[[{}]] {}'''".format, phrases, phrases),
    phrases.map("[https://example.org {}]".format),
    phrases.map("<small>{}</small>".format),
    phrases.map("x<!-- {} -->".format),
    phrases.map("x{{{{efn|a=[[b|{}]]{{{{cn}}}}}}}}".format),
    st.just("&amp;"),
)


@given(st.lists(inline, min_size=1, max_size=12).map(lambda parts: " ".join(["It", *parts])))
def test_text_links_and_bold_agree_with_mwparserfromhell(wikitext):
    content, tree = PARSER.content(wikitext), mwparserfromhell.parse(wikitext)
    assert content.text == tree.strip_code()
    for template in tree.filter_templates(recursive=False):
        tree.remove(template)
    assert [(content.text[start:end], target) for start, end, target in content.links] == [
        (str(link.text or link.title), str(link.title)) for link in tree.filter_wikilinks()
    ]
    assert [content.text[start:end] for start, end in content.bold] == [
        tag.contents.strip_code() for tag in tree.filter_tags() if tag.tag == "b"
    ]


def test_real_leads_keep_the_links_that_mwparserfromhell_finds(shared):
    from xml.etree import ElementTree

    dump = ElementTree.parse(shared / "data/wiki/forms/special-export.xml")
    site, expected, missed = Site(), 0, []
    for text in dump.iterfind(".//{*}text"):
        lead = text.text.partition("\n==")[0]
        found = {link.target for link in PARSER.content(lead).links}
        for link in mwparserfromhell.parse(lead).filter_wikilinks(recursive=False):
            target = site.normalise(str(link.title))
            expected += 1
            missed += [target] * (":" not in target and target not in found)
    assert expected > 500
    assert not missed


@settings(max_examples=600)
@given(st.lists(st.sampled_from(MARKUP), max_size=30).map("".join), st.booleans())
def test_any_markup_gives_clean_text_and_spans_within_it(wikitext, lead_only):
    content = PARSER.content(wikitext, lead_only=lead_only)
    text = content.text
    assert unicodedata.is_normalized("NFC", text)
    assert text.split("\n") == [" ".join(line.split()) for line in text.splitlines() or [""]]
    assert min(text.replace("\n", ""), default=" ") >= " "
    for start, end, *_ in [*content.links, *content.bold, *content.headings]:
        assert 0 <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
        assert "\n" not in text[start:end]


@pytest.mark.parametrize(
    "unit",
    [
        *(unit for unit in MARKUP if unit.isascii()),
        "{{a|[[",
        "[[a:b|",
        "(a{{cn}},",
        "<ref ",
        "\n=a",
    ],
)
def test_work_grows_with_length_not_its_square(unit):
    def seconds(count):
        start = time.process_time()
        with contextlib.suppress(RunawayMarkupError):
            PARSER.content("a" + unit * count + "x" + "}}]])" * (count // 2), lead_only=True)
        return time.process_time() - start

    assert seconds(20_000) < 40 * seconds(2000) + 0.1


def test_templates_that_double_their_text_are_stopped():
    with pytest.raises(RunawayMarkupError):
        WikitextParser(templates={"twice": ["{1}{1}"]}).content("{{twice|" * 60 + "x" + "}}" * 60)
