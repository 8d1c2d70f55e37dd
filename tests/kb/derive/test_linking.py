from tests.kb.derive.corpus import derive, page, redirect, text

EXPLORER = page(
    "John Smith (explorer)",
    "**{PER:John Smith}** sailed to {LOC:Jamestown} with {PER:Bart Gosnold}.",
)
BREWER = page("John Smith (brewer)", "**{PER:John Smith}** was a brewer in {LOC:Tadcaster}.")


def test_a_pages_subject_is_its_bold_name_its_title_and_its_surname():
    kb = derive(
        page(
            "Ada Lovelace",
            "**{PER:Augusta Ada King}** wrote.\n{PER:Lovelace} met {PER:Charles Babbage}.\n"
            "{PER:Ada Lovelace} thanked {PER:Babbage}.",
        )
    )
    for name in ("Augusta Ada King", "Lovelace", "Ada Lovelace"):
        assert kb.ids(name) == ["page:d000"]
    assert kb.ids("Babbage") == kb.ids("Charles Babbage") == ["name:charles babbage:PER:d000"]
    assert kb.rows("entities", "label type", doc_id="d000") == [("Ada Lovelace", "PER")]


def test_a_name_within_the_bold_span_need_not_be_the_subject():
    kb = derive(
        page("Death of Marat", "The **Death of {PER:Marat}** was a killing."),
        page("Bonnie and Clyde", "**{PER:Bonnie Parker}** and **{PER:Clyde Barrow}** robbed."),
        page("Dr. Dre", '**{PER:Andre} "{PER:Dre}" {PER:Young}** raps.\nOf **{ORG:Aftermath}**.'),
    )
    assert kb.rows("mentions", "text", link_method="subject") == ["Andre", "Dre", "Young"]


def test_links_follow_chains_of_redirects_but_not_loops():
    kb = derive(
        page("Paris", "**{LOC:Paris}** is a city."),
        redirect("Lutetia", "Lutèce"),
        redirect("Lutèce", "Paris"),
        redirect("Gaul", "France"),
        redirect("Tick", "Tock"),
        redirect("Tock", "Tick"),
        page("Trip", "[[Lutetia|{LOC:Old Town}]], [[Gaul|{LOC:Gallia}]], [[Tick|{LOC:Tickton}]]."),
    )
    assert kb.ids("Old Town") == ["page:d000"]
    assert kb.ids("Gallia") == ["title:enwiki:France"]
    assert kb.ids("Tickton") == ["name:tickton:LOC:d006"]


def test_a_section_of_a_list_is_not_the_list():
    kb = derive(
        page("List of villains"),
        redirect("Mothman", "List of villains#Minor"),
        redirect("Owlman", "List of villains#Minor"),
        page(
            "Hero",
            "[[Mothman|{PER:Mothman}]], [[Owlman|{PER:Owlman}]], "
            "[[List of villains#Eel|{PER:Eel}]], [[Lyon#History|{LOC:Lyon}]].",
        ),
    )
    assert kb.rows("mentions", "entity_id") == [
        "name:eel:PER:d003",
        "title:enwiki:Lyon",
        "title:enwiki:Mothman",
        "title:enwiki:Owlman",
    ]


def test_disambiguation_pages_are_never_entities():
    kb = derive(
        page("Mercury", "**{MISC:Mercury}** may mean several things.", is_disambiguation=True),
        redirect("Hg", "Mercury"),
        page("Sky", "[[Hg|{MISC:Quick}]] and [[Mars (disambiguation)|{LOC:Mars}]]."),
    )
    assert {each.split(":")[0] for each in kb.rows("mentions", "entity_id")} == {"name"}
    assert kb.rows("entities", "entity_id", doc_id="d000") == []


def test_a_link_fits_only_the_mention_that_it_names():
    kb = derive(
        page(
            "Notes",
            "[[Compton, California|{LOC:Compton}, {LOC:California}]], "
            "[[Hip hop|{LOC:Texas} hip hop]], [[1996 in music|{TIME:1996}]], "
            "[[1989 (album)|{TIME:1989}]].",
        )
    )
    assert kb.rows("mentions", "text entity_id", link_method="link") == [
        ("1989", "title:enwiki:1989 (album)"),
        ("Compton", "title:enwiki:Compton, California"),
    ]
    assert kb.ids("1996") == ["date:1996"]


def test_links_split_and_merge_the_taggers_clusters():
    kb = derive(
        page(
            "Notes",
            "[[Tom Ash|{PER:Tom Ash}]] and [[Tim Ash|{PER:Tim Ash=Tom Ash}]].\n"
            "{PER:Tim Ash=Tom Ash} is [[Tim Ash|{PER:Timbo}]].",
        )
    )
    assert kb.ids("Tom Ash") == ["title:enwiki:Tom Ash"]
    assert kb.ids("Tim Ash") + kb.ids("Timbo") == ["title:enwiki:Tim Ash"] * 3


def test_context_chooses_among_namesakes_or_none_of_them():
    kb = derive(
        EXPLORER,
        BREWER,
        page("Colony", "{PER:John Smith} and {PER:Bart Gosnold} led {LOC:Jamestown}."),
        page("Ale", "The brewer {PER:John Smith} made it in {LOC:Tadcaster}."),
        page("Pipes", "{PER:John Smith} mends pipes in {LOC:Leeds}."),
    )
    assert kb.ids("John Smith")[2:] == ["page:d000", "page:d001", "name:john smith:PER:d004"]
    assert kb.rows("aliases", "entity_id prior", alias="john smith") == [
        ("page:d000", 0.5),
        ("page:d001", 0.5),
    ]


def test_type_chooses_among_namesakes():
    kb = derive(
        page("A", "[[Orlando, Florida|{LOC:Orlando}]]"),
        page("B", "[[Orlando, Florida|{LOC:Orlando}]]"),
        page("C", "[[Orlando Magic|{ORG:Orlando}]]"),
        page("D", "[[Orlando Magic|{ORG:Orlando}]]"),
        page("E", "{ORG:Orlando} won."),
    )
    assert kb.ids("Orlando")[-1] == "title:enwiki:Orlando Magic"


def test_a_demonym_is_a_country_or_a_language_as_the_relation_asks():
    kb = derive(
        page("United States", "The **{LOC:United States}** is large."),
        page(
            "Jo Doe",
            "**{PER:Jo Doe}** is an [[Americans|{MISC:American}]] from the {LOC:U.S.}\n"
            "She speaks {LOC:French} and met {PER:Dutch}.",
            "Jo Doe | P27 | American",
            "Jo Doe | P1412 | French",
        ),
    )
    assert kb.facts == {("Jo Doe", "P27", "United States"), ("Jo Doe", "P1412", "French language")}
    assert kb.ids("American") == kb.ids("U.S.") == ["page:d000"]
    assert kb.ids("French") == ["title:enwiki:French language"]
    assert kb.ids("Dutch") == ["name:dutch:PER:d001"]


def test_plain_text_merges_distinctive_names_and_keeps_common_ones_apart():
    kb = derive(
        text("{PER:Marie Curie} left {LOC:Warsaw}. {PER:John Smith} lives in {LOC:Leeds}."),
        text("{PER:Marie Curie} won. {PER:Pierre} too, in {TIME:two years}."),
        text("{PER:John Smith} is an {LOC:American} in {LOC:Ohio}, like {PER:Pierre}."),
        text("{LOC:Leeds} cheered {PER:John Smith}, an {LOC:American}, for {TIME:two years}."),
    )
    assert kb.ids("Marie Curie") == ["name:marie curie:PER:d000"] * 2
    assert [each[-4:] for each in kb.ids("John Smith")] == ["d000", "d002", "d000"]
    assert len(set(kb.ids("Pierre"))) == len(set(kb.ids("two years"))) == 2
    assert kb.ids("American") == ["name:united states:LOC:d002"] * 2


def test_another_birth_year_means_a_namesake_unless_the_texts_are_tied():
    def born(year, place):
        return text(
            f"{{PER:Ivo Brandt}} ({{TIME:{year}}}) of {{LOC:{place}}}",
            f"Ivo Brandt | P569 | {year}",
        )

    kb = derive(born(1961, "Lyon"), born(1962, "Lyon"), born(1820, "Graz"))
    assert [each[-4:] for each in kb.ids("Ivo Brandt")] == ["d000", "d000", "d002"]
    assert kb.rows("conflicts", "reason") == ["single_valued"]


def test_a_title_outside_a_wiki_is_a_page_if_the_text_uses_it():
    kb = derive(
        text("{PER:Ivo Brandt} paints.", title="Ivo Brandt (painter)"),
        text("{PER:Ivo Brandt} paints.", title="Ivo Brandt (copy)"),
        text("{LOC:Graz} is small.", title="notes"),
    )
    assert kb.ids("Ivo Brandt") == ["page:d000"] * 2
    assert kb.rows("entities", "label") == ["Graz", "Ivo Brandt (painter)"]


def test_a_page_keeps_its_ids_through_a_rename():
    def build(title):
        markup = "**{PER:Jo Doe}** was born in {TIME:1961}."
        return derive(page(title, markup, "Jo Doe | P569 | 1961")).tables["facts"][0]

    before, after = build("Jo Doe"), build("Jo Doe (poet)")
    assert (before["subject"], after["subject"]) == ("Jo Doe", "Jo Doe (poet)")
    assert before["fact_id"] == after["fact_id"]


def test_a_place_is_not_the_topic_that_its_link_leads_to():
    kb = derive(
        page("War", "[[Siege of Boston|{LOC:Boston}]], [[Kingdom of Prussia|{LOC:Prussia}]]"),
        page("Cup", "{LOC:Boston} saw [[France national football team|{ORG:France}]]."),
    )
    assert kb.ids("Boston") == ["name:boston:LOC:d000"] * 2
    assert len(kb.rows("mentions", "text", link_method="link")) == 2


def test_names_and_dates_that_the_tagger_cut_in_two_are_whole_again():
    kb = derive(
        page(
            "Notes",
            "[[Code and Cypher School|{ORG:Code} and {ORG:Cypher School}]] opened on "
            "{TIME:1 November}, {TIME:1919}, and grew in {TIME:1938}, {TIME:1939}.",
        )
    )
    assert kb.ids("Code") == kb.ids("Cypher School") == ["title:enwiki:Code and Cypher School"]
    assert kb.rows("entities", "value", value_type="date") == ["1919-11-01", "1938", "1939"]


def test_a_sons_fuller_name_is_not_the_title():
    kb = derive(
        page(
            "Paul Roy",
            "{PER:Paul Roy} had {PER:Paul Roy Jr.}, also called {PER:Paul Roy=Paul Roy Jr.}.",
            "Paul Roy | P40 | Paul Roy Jr.",
        )
    )
    assert kb.facts == {("Paul Roy", "P40", "Paul Roy Jr.")}
