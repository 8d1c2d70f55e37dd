import json

import pytest

from factmill.workers.wikitext import Site, WikitextParser, parse_template_rules

PARSER = WikitextParser()

TEMPLATES = {
    "{{Birth_date and age|df=yes|1950|03|07}}": "7 March 1950",
    "{{birth date|year=1950|month=3|day=7|mf=y}}": "March 7, 1950",
    "{{birth date|1950|3|7|df=no}}": "March 7, 1950",
    "{{death date and age|2004|||1931|4|9}}": "2004",
    "{{start date|1969|9}}": "September 1969",
    "{{birth-date|9 April 1931}}": "9 April 1931",
    "{{date|2006-08-04}}": "4 August 2006",
    "{{as of|2019|5|3|lc=y|df=US}}": "as of May 3, 2019",
    "{{OldStyleDate|2 February|1905|20 January}}": "2 February 1905",
    "{{c.}} 1040": "c. 1040",
    "{{convert|1200|to|1500|m|ft}}": "1,200 to 1,500 m",
    "{{convert|6|ft|2|in|cm}}": "6 ft 2 in",
    "{{cvt|30|C|0}}": "30 °C",
    "{{formatnum: 1234567.891}}": "1,234,567.891",
    "{{coord|51|30|N|0|7|W|type:city}}": "51°30′N 0°7′W",
    "A{{coord|51|30|N|0|7|W|display=title}}": "A",
    "{{lang-fr|La Peste}}": "French: La Peste",
    "{{langx|ru|Москва|Moskva}}": "Russian: Москва, Moskva",
    "{{langx|xyz|Kesh}}": "Kesh",
    "{{zh|s=北京|t=北京|p=Běijīng}}": "Chinese: 北京; Běijīng",
    "{{nihongo|Kino|||born 1912}}'s": "Kino (born 1912)'s",
    "{{nihongo||木野|Kino}}": "Kino (木野)",
    "{{Audio|Ulm.ogg|Ulm}} ({{audio|Ulm.ogg|listen}}) is": "Ulm is",
    "{{birth date|1950\n<!-- c -->|3<ref/>|7}}": "March 7, 1950",
    "{{nowrap|1=a = b}}": "a = b",
    "{{small|{{nowrap|1=a=b}}}}": "a=b",
    "{{nowrap|[[Paris, Texas|Paris]]}}": "Paris",
    "''Dawn''{{'s}} crew": "Dawn's crew",
    "{{Template:Nowrap <!-- why -->|x}}": "x",
}
MARKUP = {
    "''Dawn'''s crew": "Dawn's crew",
    "A <nowiki>[[b]] ''c''</nowiki>": "A [[b]] ''c''",
    "5 km<sup>2</sup>, 10<sup>6</sup>,<br/>x < y": "5 km2, 10^6, x < y",
    "R&D&copy &eacute; &#233;": "R&D&copy é é",
    "See [https://example.org the site][https://example.org].": "See the site.",
    "one\nline\n<!-- c -->\ngoes on\n\nnext\n* item\n#: more": "one line goes on\nnext\nitem\nmore",
    "A\n{|\n|-\n|\n{|\n| x\n|}\ncell\n|}\nB": "A\nB",
    "{{Awards table}}\n|-\n| x\ncell\n{{end}}\nB": "B",
    "[[Image:a.png|thumb|A [[b]]\n\nc [http://x y]]]Text.[[de:Text]]": "Text.",
    "<gallery>\na.jpg|Caption\n</gallery>__NOTOC__Text.": "Text.",
    ":''For the band, see [[Ame (band)]].''\nText.": "Text.",
}
HOLES = {
    "Ame ({{IPA|x}}; born 1950) sang.": "Ame (born 1950) sang.",
    "Ame (born 1950, {{IPA|x}}) sang.": "Ame (born 1950) sang.",
    "Ame (pronounced {{IPA|x}} or {{IPA|y}}), a town.": "Ame, a town.",
    "Ame ([[French language|French]]: {{IPA|x}}; 1,200 BC)": "Ame (1,200 BC)",
    "Ame ({{IPA|x}} ({{audio|y}})) is": "Ame is",
    "The Kingdom (UK<ref>x</ref>) is": "The Kingdom (UK) is",
    "It closed <ref>x</ref> , {{cn}}.": "It closed.",
    "Call f() now.": "Call f() now.",
}
UNCLOSED = {
    "{{Infobox x\n| a = {{b}}\n| c = d\nText.": "Text.",
    "Text.<ref>Holt 1993\n\nMore.": "Text.\nMore.",
    "[[File:a.jpg|thumb|Caption\nText.": "Text.",
    "Text }} and [[more.": "Text and more.",
    "Text.<!-- never closed\n\nHidden.": "Text.",
}


@pytest.mark.parametrize(("wikitext", "text"), (TEMPLATES | MARKUP | HOLES | UNCLOSED).items())
def test_text(wikitext, text):
    assert PARSER.content(wikitext).text == text


def test_the_reference_cases(shared):
    for line in (shared / "cases/wikitext.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        assert PARSER.content(case["wikitext"], lead_only=True).text == case["lead"], case["case"]


def test_links_and_bold():
    content = PARSER.content(
        "'''[[ada_Byron#Early  life|Ada]] King''' led [[convoy]]s, {{ill|Anna B|lv}}, "
        "[[AT&amp;T]], [[Alien: Covenant]], "
        "[[wikt:x|x]], [[:fr:Y|y]], [[Help:Z|z]] and [[#Life|more]]."
    )
    assert [(content.text[start:end], target) for start, end, target in content.links] == [
        ("Ada", "Ada Byron#Early life"),
        ("convoys", "Convoy"),
        ("Anna B", "Anna B"),
        ("AT&T", "AT&T"),
        ("Alien: Covenant", "Alien: Covenant"),
    ]
    assert [content.text[start:end] for start, end in content.bold] == ["Ada King"]
    assert content.text.endswith("x, y, z and more.")


def test_sections():
    page = "Lead.\n==A==\n=== B ===<!-- c -->\nText.\n==Empty==\n"
    page += "==See also==\n*x\n===y===\nz\n==C==\nEnd."
    content = PARSER.content(page)
    assert content.text == "Lead.\nA\nB\nText.\nC\nEnd."
    assert [content.text[start:end] for start, end in content.headings] == ["A", "B", "C"]
    assert PARSER.content(page, lead_only=True).text == "Lead."


@pytest.mark.parametrize("hiding", ["{{efn|\n== X ==\n}}", "<ref>\n== X ==\n</ref>"])
def test_a_hidden_heading_does_not_end_the_lead(hiding):
    assert PARSER.content(f"A.{hiding} B.\n== Y ==\nC.", lead_only=True).text == "A. B."


def test_unknown_templates_are_listed_unless_inside_dropped_ones():
    content = PARSER.content(
        "{{Infobox x|a={{Hidden gem}}{{Rare}}}}A {{Odd_one|b}} {{small|{{c}}}}"
    )
    assert content.unknown_templates == ["odd one", "c"]


def test_users_rules_go_first():
    rules = parse_template_rules(
        {"drop": ["convert"], "render": {"Pop|Pop *": ["{1} ({year})", "{1} people"]}}
    )
    content = WikitextParser(templates=rules).content(
        "{{pop|5}}{{convert|1|m}}, {{Pop b|6|year=1}}"
    )
    assert (content.text, content.unknown_templates) == ("5 people, 6 (1)", [])


def test_page_flags():
    assert PARSER.redirect(" #redirect:[[ada_Byron#Life]] {{R}}") == "Ada Byron#Life"
    assert PARSER.redirect("#See [[Ada]]") is None
    assert PARSER.redirect("#転送 [[東京]]", is_declared=True) == "東京"
    assert PARSER.is_disambiguation("X\n== A ==\n{{ Place_name disambiguation |geo}}")
    assert not PARSER.is_disambiguation("X{{disambiguation needed}}<!-- {{dab}} -->")


def test_another_languages_table_and_namespaces():
    parser = WikitextParser(Site(language="ja", namespaces=(("カテゴリ", 14),)))
    text = parser.content(
        "{{読み仮名|'''春'''|はる}}は{{生年月日と年齢|1950|3|7}}生まれ。[[カテゴリ:人]]"
    ).text
    assert text == "春（はる）は1950年3月7日生まれ。"
