from tests.kb.derive.corpus import derive, page


def test_a_book_is_cut_without_a_copy_of_it_for_each_sentence():
    """4,000 copies of these 2 MB are several times the pass's memory limit."""
    lines = [
        f"{{PER:Zoë Roe{n}}} 😀 was born in [[Lyon|{{LOC:Lyon}}]]." + " Ça va." * 60
        for n in range(4000)
    ]
    facts = [f"Lyon | P138 | Zoë Roe{n}" for n in range(0, 4000, 4)]
    kb = derive(book := page("Book", "\n".join(["**Book**", *lines]), *facts))

    evidence = kb.rows("evidence", "start_char end_char sentence")
    assert len(evidence) == 1000
    assert all(book["text"][start:end] == sentence for start, end, sentence in evidence)
    assert set(kb.rows("mentions", "link_method", text="Lyon")) == {"link"}
