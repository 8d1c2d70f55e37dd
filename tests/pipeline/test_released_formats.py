"""What a release has stored must open in every later one. Never rebuild these fixtures."""

import shutil
from pathlib import Path

import pytest

import factmill
from tests.pipeline.wiki import Article, rows, write_dump

FIXTURES = Path(__file__).parent / "released"
BORN = "select subject, object from facts join evidence using (fact_id) where relation_id = 'P19'"


@pytest.mark.parametrize("name", ["kb-format-1"])
def test_a_stored_kb_opens_whole_and_can_be_updated(inline, tmp_path, name):
    kb = shutil.copytree(FIXTURES / name, tmp_path / "kb")
    with factmill.open(kb) as opened:
        for table in opened.generation.tables:
            assert len(opened.sql(f"from {table}")) == opened.generation.counts[table]
    assert ("Edvard Grieg", "Bergen") in rows(kb, BORN)

    inline.update(kb, write_dump(tmp_path / "dump.xml", {9: Article("Oslo", "Oslo is a city.")}))
    assert factmill.status(kb)["documents"] == 6
    assert ("Edvard Grieg", "Bergen") in rows(kb, BORN)
    assert rows(kb, "select label from entities where qid = 'Q26793'") == [("Bergen",)]
    assert rows(kb, "select subject, object from conflicts where reason = 'rejected'") == [
        ("Ole Bull", "Bjørgvin")
    ]
