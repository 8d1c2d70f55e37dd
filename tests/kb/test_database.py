import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import factmill
from factmill.kb import database, knowledge_base
from factmill.kb.engine import NO_DOWNLOADS
from factmill.kb.storage import FolderStorage, open_storage
from tests.kb.sample_kb import write_kb


def commit(kb, subject, number=1):
    return write_kb(kb, {"facts": [{"subject": subject, "relation_id": "P19"}]}, number)


def subject_of(kb):
    with factmill.open(kb) as opened:
        return opened.sql("select subject from facts").fetchall()[0][0]


@contextmanager
def session_that_writes(path):
    """Another program that opens the file for writing, adds a table and is killed."""
    code = (
        "import duckdb, sys; c = duckdb.connect(sys.argv[1]);"
        "c.execute('create table mine as select 1'); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, path], **pipes) as process:
        process.stdout.readline()
        yield
        process.kill()


def test_publishes_commented_tables_that_outlive_the_parquet_files(tmp_path):
    kb = tmp_path / "it's [a] k=b*"
    path = database.publish(open_storage(kb), commit(kb, "Ada", number=7))
    assert (kb / "parquet").readlink().as_posix() == "generations/7"
    moved = shutil.move(path, tmp_path / "alone.duckdb")
    shutil.rmtree(kb)
    with duckdb.connect(moved, read_only=True, config=NO_DOWNLOADS) as connection:
        assert connection.sql("select subject, number from facts, generation").fetchall() == [
            ("Ada", 7)
        ]
        for catalog in ("duckdb_tables()", "duckdb_columns()"):
            comments = connection.sql(f"select comment from {catalog} where not internal")
            assert all(comment for (comment,) in comments.fetchall())
        [(tags,)] = connection.sql("select tags from duckdb_databases() where path > ''").fetchall()
        assert tags["storage_version"].startswith("v1.0.0")


def test_an_open_kb_keeps_its_generation_and_a_new_open_sees_the_next(tmp_path):
    commit(tmp_path, "Ada")
    with factmill.open(tmp_path) as before:
        database.publish(open_storage(tmp_path), commit(tmp_path, "Byron", number=2))
        shutil.rmtree(tmp_path / "generations/1")
        assert subject_of(tmp_path) == "Byron"
        assert before.sql("select subject from facts").fetchall() == [("Ada",)]


def test_a_number_that_comes_round_again_is_another_generation(tmp_path):
    commit(tmp_path, "Ada")
    assert subject_of(tmp_path) == "Ada"
    commit(tmp_path, "Byron")
    assert subject_of(tmp_path) == "Byron"


def test_a_current_file_is_left_alone(tmp_path):
    generation = commit(tmp_path, "Ada")
    written = database.publish(open_storage(tmp_path), generation).stat()
    subject_of(tmp_path)
    assert database.publish(open_storage(tmp_path), generation).stat().st_ino == written.st_ino


@pytest.mark.parametrize("content", [b"", b"junk" * 9000])
def test_a_damaged_file_is_derived_again(tmp_path, content):
    commit(tmp_path, "Ada")
    (tmp_path / "kb.duckdb").write_bytes(content)
    assert subject_of(tmp_path) == "Ada"


def test_a_session_that_writes_neither_blocks_queries_nor_spoils_the_next_file(tmp_path):
    storage = open_storage(tmp_path)
    path = database.publish(storage, commit(tmp_path, "Ada"))
    theirs = path.stat().st_ino
    with session_that_writes(path):
        assert subject_of(tmp_path) == "Ada"
        assert path.stat().st_ino == theirs
    assert (tmp_path / "kb.duckdb.wal").exists()
    database.publish(storage, commit(tmp_path, "Byron", number=2))
    assert not (tmp_path / "kb.duckdb.wal").exists()
    assert subject_of(tmp_path) == "Byron"


def test_a_read_only_folder_opens_and_stays_as_it_is(tmp_path, monkeypatch):
    commit(tmp_path, "Ada")
    before = set(tmp_path.rglob("*"))
    # File modes do not hold root back.
    monkeypatch.setattr(database, "can_write", lambda folder: folder != tmp_path)
    monkeypatch.setattr(knowledge_base, "can_write", lambda folder: False)
    with factmill.open(tmp_path) as kb:
        assert kb.sql("select subject from facts").fetchall() == [("Ada",)]
        assert kb.sparql("ask { wd:P19 a wikibase:Property }")
    assert set(tmp_path.rglob("*")) == before


def test_a_reader_follows_a_writer_that_collects_what_it_was_reading(tmp_path):
    class Overtaken(FolderStorage):
        def fetch(self, names, scratch):
            if (tmp_path / "generations/1").exists():
                commit(tmp_path, "Byron", number=2)
                shutil.rmtree(tmp_path / "generations/1")
            return super().fetch(names, scratch)

    commit(tmp_path, "Ada")
    with factmill.KnowledgeBase(Overtaken(tmp_path)) as kb:
        assert kb.sql("select subject from facts").fetchall() == [("Byron",)]


def test_readers_that_find_no_file_at_the_same_time(tmp_path):
    commit(tmp_path, "Ada")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(subject_of, [tmp_path] * 4)) == ["Ada"] * 4


def test_a_lost_table_is_named(tmp_path):
    commit(tmp_path, "Ada")
    shutil.rmtree(tmp_path / "generations/1/evidence")
    with pytest.raises(factmill.FactmillError, match=r"cannot read .*evidence"):
        factmill.open(tmp_path)


def test_a_kb_from_before_a_table_or_column_existed_has_them_empty(tmp_path):
    generation = commit(tmp_path, "Ada")
    del generation.tables["changes"]
    pq.write_table(pa.table({"subject": ["Byron"]}), tmp_path / generation.tables["facts"][0])
    path = database.publish(open_storage(tmp_path), generation)
    with duckdb.connect(path, read_only=True, config=NO_DOWNLOADS) as connection:
        assert connection.sql("select subject, support from facts").fetchall() == [("Byron", None)]
        assert connection.sql("select change from changes").fetchall() == []
