import json

import pytest

from factmill.cli.main import main

TEXT = "Antonín Dvořák was born in Nelahozeves, a village near Prague, on 8 September 1841."


def extract(path, capsys):
    assert main(["extract", str(path), "--model", "small", "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_file_as_windows_saves_it_gives_the_same_facts(tmp_path, capsys):
    (clean := tmp_path / "clean.txt").write_text(TEXT, encoding="utf-8")
    saved = TEXT.replace("near ", "near\r\n").replace("í", "i\u0301") + "\r\n"
    (windows := tmp_path / "windows.txt").write_bytes(saved.encode("utf-8-sig"))
    facts = extract(clean, capsys)
    assert extract(windows, capsys) == facts
    [born] = [fact for fact in facts if fact["relation_id"] == "P569"]
    assert (born["subject"], born["object"]) == ("Antonín Dvořák", "8 September 1841")
    assert born["evidence"] == [{"start_char": 0, "end_char": len(TEXT), "sentence": TEXT}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(TEXT.encode("utf-16"), "UTF-8"), (b"a" * (33 << 20), "32 MB")],
    ids=["utf-16", "long"],
)
def test_what_cannot_be_read_is_refused(tmp_path, capsys, content, cause):
    (path := tmp_path / "text.txt").write_bytes(content)
    assert main(["extract", str(path)]) == 1
    assert cause in capsys.readouterr().err
