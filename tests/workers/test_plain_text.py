import textwrap
import unicodedata

import pytest

from factmill.workers.markdown import content_from_markdown
from factmill.workers.plain_text import content_from_text

PARAGRAPHS = [
    "Early life",
    "Irène Curie was born in Paris on 12 September 1897. Her parents were Pierre Curie and Marie "
    "Curie, the Polish-born physicist. She married Frédéric Joliot in Paris in 1926. They shared "
    "the Nobel Prize in Chemistry in 1935.",
    "She died in 1956.",
]
CLEAN = "\n".join(PARAGRAPHS)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n") + "\r\n",
        CLEAN.replace("\n", " \r").replace(" in ", "\xa0in\t "),
        unicodedata.normalize("NFD", CLEAN).replace("physicist", "physi\xadcist"),
    ],
)
def test_saved_forms_give_the_same_text(saved):
    assert content_from_text(saved).text == CLEAN


def test_wrapping_at_any_width_is_undone():
    for width in range(35, 150):
        wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
        assert content_from_text(wrapped).text == CLEAN, width


def test_headings_and_list_items_keep_their_lines():
    text = "Members\nThe band had four members, who included:\n- John Lennon\n- Ringo Starr"
    assert content_from_text(text).text == text


def test_japanese_is_joined_without_a_space():
    assert content_from_text("黒澤明は、\n映画監督である。").text == "黒澤明は、映画監督である。"


def test_markdown_leaves_the_prose():
    content = content_from_markdown(
        "\ufeff---\r\ntitle: x\r\n---\r\n# Ada\r\n\r\n**Ada Lovelace** was born in\r\n"
        "[London](https://example.org)[^1] ![portrait](a.png), ~~France~~ [[England]].\n\n"
        "```\ncode\n```\n\n| a |\n|---|\n| b |\n\n- one &amp; `two`\n\n<p>Last<!-- x --></p>\n\n"
        "[^1]: A source.\n"
    )
    assert content.text == "Ada\nAda Lovelace was born in London, England.\none & two\nLast"
    assert (content.headings, content.bold) == ([(0, 3)], [(4, 16)])
