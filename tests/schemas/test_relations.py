import json

import pytest

from factmill import FactmillError
from factmill.schemas.relations import RelationSet


def test_the_shipped_set_survives_the_manifest():
    docred = RelationSet.load("docred")
    assert len(docred.relations) == 96
    assert docred.label("P569") == "date of birth"
    assert RelationSet.from_dict(json.loads(json.dumps(docred.to_dict()))) == docred


def test_a_models_own_file_needs_only_ids_and_labels(tmp_path):
    (tmp_path / "mine.json").write_text('\ufeff{"R1": "treats"}', encoding="utf-8")
    mine = RelationSet.load("mine.json", tmp_path)
    assert (mine.label("R1"), mine.label("R2")) == ("treats", "R2")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"inverse": ["R9"]}, "R9, which is not in the set"),
        ({"inverse": "R1"}, "'inverse' of relation R1 is no list"),
        ({"single_value": True}, "unknown key 'single_value'"),
        ({"demonym": "town"}, "demonym is one of"),
    ],
)
def test_a_mistake_is_named(tmp_path, fields, message):
    content = {"relations": [{"id": "R1", "label": "treats", **fields}]}
    (tmp_path / "mine.json").write_text(json.dumps(content))
    with pytest.raises(FactmillError, match=message):
        RelationSet.load("mine.json", tmp_path)


def test_a_missing_set_lists_the_shipped_ones(tmp_path):
    with pytest.raises(FactmillError, match="docred"):
        RelationSet.load("docrde", tmp_path)
