import gc

import duckdb
import pyarrow as pa
import pytest

import factmill


def test_sql_takes_parameters_and_outlives_a_kb_that_was_not_kept(sample_kb):
    query = "select object from facts where subject = ? and relation = 'place of birth'"
    relation = factmill.open(sample_kb).sql(query, ["Ada Lovelace"])
    gc.collect()
    assert relation.fetchall() == [("London",)]


def test_sql_reads_the_callers_tables(sample_kb):
    wanted = pa.table({"subject": ["London"]})
    with factmill.open(sample_kb) as kb:
        found = kb.sql("select count(*) from facts join wanted using (subject)").fetchall()
    assert (len(wanted), found) == (1, [(2,)])


def test_the_tables_are_read_only_but_temporary_ones_are_allowed(sample_kb):
    with factmill.open(sample_kb) as kb:
        kb.sql("create temp table sure as from facts where confidence > 0.98")
        assert len(kb.sql("from sure")) == 1
        with pytest.raises(duckdb.Error, match="read-only"):
            kb.sql("delete from facts")


def test_a_folder_that_is_no_kb_is_refused_and_not_made(tmp_path):
    with pytest.raises(factmill.FactmillError, match="is not a KB"):
        factmill.open(tmp_path / "nothing")
    assert not any(tmp_path.iterdir())
