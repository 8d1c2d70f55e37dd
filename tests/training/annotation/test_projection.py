import json
from xml.etree import ElementTree

import pytest
from hypothesis import given

import factmill
from factmill.training.files import load_documents
from tests.training.annotation.documents import GRIEG, odd_documents, write

GERMAN = (
    "<s1><e1>Edvard Grieg</e1> wurde in <e2>Bergen</e2> geboren.</s1>\n"
    "<s2>In <e5>Kopenhagen</e5> heiratete <e3>Grieg</e3> <e4>Nina Hagerup</e4>.</s2>\n"
)


@pytest.fixture
def project(tmp_path):
    def project(translation, language="de"):
        data, tagged = write(tmp_path / "data.json", GRIEG), tmp_path / "translated.xml"
        tagged.write_bytes(translation.encode())
        report = factmill.project_import(data, tagged, tmp_path / "out.json", language=language)
        return report, json.loads((tmp_path / "out.json").read_bytes())[0]

    return project


def spelled(document, space=" "):
    return [
        [space.join(document["sents"][each["sent_id"]][slice(*each["pos"])]) for each in entity]
        for entity in document["vertexSet"]
    ]


def assert_round_trip(data, folder):
    factmill.project_export(data, folder / "tagged.xml")
    assert ElementTree.parse(folder / "tagged.xml").getroot().tag == "text"
    factmill.project_import(data, folder / "tagged.xml", folder / "back.json", language="en")
    assert load_documents(folder / "back.json") == load_documents(data)


@given(odd_documents())
def test_a_round_trip_loses_nothing(tmp_path_factory, document):
    folder = tmp_path_factory.mktemp("projection")
    assert_round_trip(write(folder / "data.json", document), folder)


def test_a_round_trip_loses_nothing_of_redocred(shared, tmp_path):
    assert_round_trip(shared / "data/docre/redocred_dev.json.gz", tmp_path)


@pytest.mark.parametrize(
    "translation",
    [
        GERMAN,
        "\ufeff" + GERMAN.replace("\n", "\r\n"),
        GERMAN.replace("\n", " "),
        GERMAN.replace("<e2>Bergen</e2>", "< E2 > Bergen < / E2 >"),
        GERMAN.replace("<e2>Bergen</e2>", "＜e2＞Bergen＜/e2＞"),
        GERMAN.replace("Hagerup</e4>.", "Hagerup.</e4>"),
        GERMAN.replace("Nina ", "Nina</e4> <e4>"),
        GERMAN.replace("<s2>", "").replace("</s2>", ""),
        GERMAN.replace("<", "&lt;").replace(">", "&gt;"),
    ],
)
def test_labels_follow_their_tags_however_a_translator_writes_them(project, translation):
    report, document = project(translation)
    names = [["Edvard Grieg", "Grieg"], ["Bergen"], ["Nina Hagerup"], ["Kopenhagen"]]
    assert (spelled(document), document["labels"]) == (names, GRIEG["labels"])
    assert not report.lost_tags


def test_case_particles_are_detached(project):
    report, document = project(
        "<s1><e1>エドヴァルド・グリーグは</e1><e2>ベルゲンで</e2>生まれた。</s1>\n"
        "<s2><e3>グリーグ</e3>は<e5>東京には</e5>行かず<e4>ニーナと</e4>結婚した。</s2>\n",
        language="ja",
    )
    names = [["エドヴァルド・グリーグ", "グリーグ"], ["ベルゲン"], ["ニーナ"], ["東京"]]
    assert (spelled(document, ""), report.particles_detached) == (names, 4)


def test_lost_tags_are_reported_with_what_they_take_along(project):
    report, document = project(GERMAN.replace("<e2>Bergen</e2>", "Bergen"))
    assert report.lost_tags == [("Edvard Grieg", "s1", "e2", "Bergen")]
    assert (report.lost_entities, report.lost_relations) == (1, 1)
    assert [(each["h"], each["t"]) for each in document["labels"]] == [(0, 1), (1, 0)]


@pytest.mark.parametrize(
    ("translation", "language", "message"),
    [
        ("Er wurde geboren.\nEr heiratete.", "de", "lost every tag"),
        (f'<text id="123456789">\n{GERMAN}</text>', "de", "made from other data"),
        ("Nichts.", "de", "neither sentence tags"),
        (GERMAN, "klingon", "no words for the language"),
    ],
)
def test_refusals(project, translation, language, message):
    with pytest.raises(factmill.FactmillError, match=message):
        project(translation, language)
