import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factmill import FactmillError
from factmill.schemas.documents import Content, Span
from factmill.workers.passages import MAX_PASSAGE_PIECES, plan_passages
from factmill.workers.segmenter import Document, Segmenter

SEGMENT = Segmenter("en")
LEAD = "Maria Montessori (31 August 1870 – 6 May 1952) was an Italian physician and educator."
FILLER = "The method stresses independence, and lets children learn at their own pace. " * 25


def triples(extraction):
    return {(fact.subject, fact.relation, fact.object): fact for fact in extraction.facts}


def long_article(*last_lines):
    lines = [LEAD, "Method", FILLER.strip(), FILLER.strip(), "Later life", *last_lines]
    text = "\n".join(lines)
    headings = [
        Span(text.index(f"\n{h}\n") + 1, text.index(f"\n{h}\n") + 1 + len(h))
        for h in ("Method", "Later life")
    ]
    return Content(text=text, bold=[Span(0, 16)], headings=headings)


def test_a_paragraph(extractor):
    facts = triples(extractor(LEAD))
    born = facts["Maria Montessori", "date of birth", "31 August 1870"]
    assert [each.sentence for each in born.evidence] == [LEAD]
    assert 0.9 < born.confidence <= 1


@pytest.mark.parametrize("text", ["", " \n ", "it is so", "Paris", "😀"])
def test_texts_without_two_entities_have_no_facts(extractor, text):
    assert extractor(text).facts == []


def test_the_threshold_can_be_moved(extractor):
    assert len(extractor(LEAD, min_confidence=0.05).facts) > len(
        extractor(LEAD, min_confidence=0.99).facts
    )
    with pytest.raises(FactmillError, match="between 0 and 1"):
        extractor(LEAD, min_confidence=80)


def test_a_pronoun_in_a_late_section_is_the_subject(extractor):
    extraction = extractor(long_article("She died in Noordwijk."))
    died = triples(extraction)["Maria Montessori", "place of death", "Noordwijk"]
    assert "She died in Noordwijk." in [each.sentence for each in died.evidence]
    assert [mention.text for mention in extraction.mentions].count("Maria Montessori") == 1


def test_evidence_names_both_entities_but_for_the_subject(extractor):
    text = (
        "Edinburgh is the capital of Scotland. It is the seventh largest city in the United "
        "Kingdom. Its centre has many parks. One of them covers Calton Hill. Leith is its port."
    )
    facts = extractor(text, min_confidence=0).facts
    assert any("Edinburgh" not in (fact.subject, fact.object) for fact in facts)
    for fact in facts:
        evidence = " ".join(each.sentence for each in fact.evidence)
        assert all(name in evidence for name in {fact.subject, fact.object} - {"Edinburgh"})


def test_entities_are_merged_across_passages(extractor):
    article = long_article(
        "Montessori met Mahatma Gandhi in London.", FILLER, "Gandhi wrote from London."
    )
    entities = {}
    for mention in extractor(article).mentions:
        entities.setdefault(mention.entity, []).append(mention.text)
    assert ["Maria Montessori", "Montessori"] in entities.values()
    assert ["Mahatma Gandhi", "Gandhi"] in entities.values()
    assert ["London", "London"] in entities.values()


def test_word_importance_comes_from_the_passage_of_the_evidence(extractor):
    article = long_article("She died in Noordwijk.")
    mentions = extractor(article).mentions
    weighted = extractor.word_importance(
        article, mentions, mentions[0].entity, mentions[-1].entity, near=mentions[-1].start
    )
    words = [article.text[start:end] for (start, end), _ in weighted]
    assert words[-5:] == ["She", "died", "in", "Noordwijk", "."]
    assert "independence" not in words


@given(st.lists(st.lists(st.integers(1, 150), min_size=1, max_size=12), max_size=5))
@settings(max_examples=25)
def test_passages_cover_every_sentence_once_and_fit(extractor, paragraphs):
    text = "\n".join(" ".join("The" + " cat" * n + "." for n in lengths) for lengths in paragraphs)
    document = Document(content := Content(text=text), SEGMENT(content))
    passages = plan_passages(document, extractor.model.pieces)
    assert [each for own in passages for each in own] == list(range(sum(map(len, paragraphs))))
    assert all(
        sum(len(document.words(each)) for each in own) <= MAX_PASSAGE_PIECES for own in passages
    )


NAMES = st.sampled_from(
    ["Zoë Saldaña", "Antonin Dvor\u030ca\u0301k", "東京", "São Paulo", "😀 Apple", "𠮷田"]
)
JOINS = st.sampled_from(
    [" was born in ", " 👩‍👩‍👧 married ", ". ", ".\r\n\r\n", " lies in\xa0", "。"]
)


@given(st.lists(st.tuples(NAMES, JOINS), min_size=1, max_size=6))
@settings(max_examples=25)
def test_every_offset_slices_back(extractor, parts):
    extraction = extractor("".join(map("".join, parts)), min_confidence=0)
    for mention in extraction.mentions:
        assert extraction.text[mention.start : mention.end] == mention.text
    for fact in extraction.facts:
        assert fact.evidence
        assert all(extraction.text[e.start_char : e.end_char] == e.sentence for e in fact.evidence)
