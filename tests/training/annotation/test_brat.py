import json

import pytest
from hypothesis import given

import factmill
from factmill.cli.main import main
from factmill.training.files import load_documents
from tests.training.annotation.documents import GRIEG, label, odd_documents, write

PROPOSED = """\
T1\tPER 0 12\tEdvard Grieg
T2\tLOC 25 31\tBergen
T3\tPER 33 38\tGrieg
T4\tPER 47 59\tNina Hagerup
T5\tLOC 63 73\tCopenhagen
*\tEquiv T1 T3
R1\tP19 Arg1:T1 Arg2:T2\t
#1\tAnnotatorNotes R1\tevidence: 1
R2\tP26 Arg1:T3 Arg2:T4\t
#2\tAnnotatorNotes R2\tevidence: 2
"""


@pytest.fixture
def annotations(tmp_path):
    factmill.review_export(write(tmp_path / "data.json", GRIEG), tmp_path / "brat")
    return tmp_path / "brat" / "00001-Edvard-Grieg.ann"


def revised(annotations, text, encoding="utf-8"):
    annotations.write_bytes(text.encode(encoding))
    out = annotations.parent.parent / "revised.json"
    report = factmill.review_import(annotations.parent, out)
    return report, json.loads(out.read_bytes())[0]


def edits(report):
    return report.deletions, report.substitutions, report.additions


def test_one_of_two_inverses_is_shown(annotations):
    assert annotations.read_text("utf-8") == PROPOSED
    assert annotations.with_suffix(".txt").read_text("utf-8") == (
        "Edvard Grieg was born in Bergen.\nGrieg married Nina Hagerup in Copenhagen.\n"
    )


@given(odd_documents())
def test_a_round_trip_loses_nothing(tmp_path_factory, document):
    folder = tmp_path_factory.mktemp("brat")
    factmill.review_export(data := write(folder / "data.json", document), folder / "brat")
    report = factmill.review_import(folder / "brat", folder / "back.json")
    assert load_documents(folder / "back.json") == load_documents(data)
    assert (report.unedited_documents, edits(report)) == (1, (0, 0, 0))


def test_a_round_trip_loses_nothing_of_redocred(shared, tmp_path):
    data = shared / "data/docre/redocred_dev.json.gz"
    factmill.review_export(data, tmp_path / "brat")
    factmill.review_import(tmp_path / "brat", tmp_path / "back.json.gz")
    assert load_documents(tmp_path / "back.json.gz") == load_documents(data)


def test_a_deletion_takes_its_inverse_along(annotations):
    report, document = revised(annotations, PROPOSED.replace("R2\tP26 Arg1:T3 Arg2:T4\t\n", ""))
    assert edits(report) == (1, 0, 0)
    assert document["labels"] == [label(0, "P19", 1, 0)]


def test_another_relation_for_a_pair_is_a_substitution(annotations):
    report, document = revised(annotations, PROPOSED.replace("P19", "place_of_death"))
    assert edits(report) == (0, 1, 0)
    assert label(0, "P20", 1, 0) in document["labels"]


def test_an_addition_gets_its_inverse(annotations):
    added = "R3\tP361 Arg1:T2 Arg2:T5\n#3\tAnnotatorNotes R3\tsentences 1-2\n"
    report, document = revised(annotations, PROPOSED + added)
    assert edits(report) == (0, 0, 1)
    assert document["labels"][3:] == [label(3, "P527", 1, 0, 1), label(1, "P361", 3, 0, 1)]


def test_a_new_mention_may_end_inside_a_word(annotations):
    report, document = revised(annotations, PROPOSED + "T6\tLOC 63 68\tCopen\n")
    assert report.mention_edits == 1
    assert document["sents"][1][5:7] == ["Copen", "hagen"]
    assert [entity[0]["pos"] for entity in document["vertexSet"][3:]] == [[5, 7], [5, 6]]


def test_files_as_an_editor_saves_them(annotations):
    lines = reversed(PROPOSED.replace("\t", "  ").splitlines())
    report, document = revised(annotations, "\r\n\r\n".join(lines), "utf-8-sig")
    assert (report.unedited_documents, document) == (1, GRIEG)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("R3\tadmires Arg1:T1 Arg2:T2", "line 11: 'admires' is not a relation"),
        ("R3\tP19 Arg1:T1 Arg2:T9", "there is no mention T9"),
        ("T6\tLOC 0 6\tBergen", "the text at 0 6 is 'Edvard'"),
        ("T1\tLOC 0 6\tEdvard", "T1 is used twice"),
        ("#3\tAnnotatorNotes R1\tevidence: 3", "numbered from 1 to 2"),
        ("Bergen is a place", "is no mention, relation"),
    ],
)
def test_a_faulty_line_is_named(annotations, line, message):
    with pytest.raises(factmill.FactmillError, match=message):
        revised(annotations, PROPOSED + line)


def test_revisions_are_never_overwritten(annotations, tmp_path):
    with pytest.raises(factmill.FactmillError, match="not empty"):
        factmill.review_export(tmp_path / "data.json", annotations.parent)
    with pytest.raises(factmill.FactmillError, match="would be overwritten"):
        factmill.review_import(annotations.parent, annotations.with_suffix(".json"))


def test_documents_rich_in_cross_sentence_relations_come_first(tmp_path):
    rich = GRIEG | {"title": "Rich", "labels": [label(2, "P19", 1, 0, 1)]}
    data = write(tmp_path / "data.json", GRIEG, rich)
    factmill.review_export(data, tmp_path / "brat", limit=1, cross_sentence=True)
    assert [path.name for path in (tmp_path / "brat").glob("*.ann")] == ["00001-Rich.ann"]


def test_a_kb_proposes_what_no_reviewer_rejected(disputed_kb, tmp_path, capsys):
    with factmill.open(disputed_kb) as kb:
        [(birthplace,)] = kb.sql("select fact_id from facts where relation_id = 'P19'").fetchall()
    factmill.review(disputed_kb, reject=[birthplace])
    brat, out = str(tmp_path / "brat"), str(tmp_path / "train.json")
    main(["review", "export", str(disputed_kb), "--out", brat])
    capsys.readouterr()
    main(["review", "import", brat, "--out", out, "--json"])
    assert json.loads(capsys.readouterr().out)["unedited_documents"] == 2
    assert {
        (each.names[subject][0], relation, each.names[target][0])
        for each in load_documents(out)
        for subject, relation, target, _ in each.labels
    } == {("Ada Lovelace", "P569", "1815"), ("Ada", "P569", "1816")}
