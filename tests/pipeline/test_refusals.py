"""Nothing is destroyed by accident, and bad input gets a clear error."""

import errno
import json

import pytest

import factmill
from factmill import FactmillError
from factmill.cli.main import main
from factmill.kb.storage import FolderStorage, open_storage
from factmill.pipeline.run import CutShortInputError
from tests.pipeline.wiki import ARTICLES, Article, contents, rows, write_dump


@pytest.fixture
def dump(tmp_path):
    return write_dump(tmp_path / "dump.xml", ARTICLES)


@pytest.fixture
def kb(inline, dump, tmp_path):
    inline.build(dump, tmp_path / "kb")
    return tmp_path / "kb"


def cut_short(dump):
    text = dump.read_text(encoding="utf-8")
    dump.write_text(text[: text.index("was a violinist")], encoding="utf-8")


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json"])
def test_a_folder_that_is_not_a_kb_is_left_alone(inline, dump, tmp_path, name):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / name).write_text("[1]")
    with pytest.raises(FactmillError, match="not a KB"):
        inline.build(dump, tmp_path / "mine")
    assert [path.name for path in (tmp_path / "mine").iterdir()] == [name]


def test_build_does_not_replace_a_kb(inline, kb, dump, tmp_path):
    before = contents(kb)
    assert not inline.build(dump, kb).committed
    with pytest.raises(FactmillError, match="built from other inputs"):
        inline.build(write_dump(tmp_path / "other.xml", ARTICLES), kb)
    with pytest.raises(FactmillError, match="lacks 4 of the documents"):
        inline.build(write_dump(dump, {1: ARTICLES[1]}), kb)
    assert contents(kb) == before


def test_prune_refuses_an_input_that_is_cut_short_or_empty(inline, kb, dump):
    cut_short(dump)
    with pytest.raises(FactmillError, match="nothing was changed"):
        inline.update(kb, dump, prune=True)
    with pytest.raises(FactmillError, match="no articles"):
        inline.update(kb, write_dump(dump, {}), prune=True)
    assert factmill.status(kb)["generation"] == 1


def test_an_input_that_is_cut_short_keeps_its_whole_pages(inline, dump, tmp_path):
    cut_short(dump)
    with pytest.raises(CutShortInputError, match=r"dump\.xml"):
        inline.build(dump, tmp_path / "kb")
    assert rows(tmp_path / "kb", "select count(*) from documents") == [(4,)]
    assert rows(tmp_path / "kb", "select location from skipped") == [(str(dump),)]


def test_a_second_writer_is_refused_but_a_reader_is_not(inline, kb):
    with open_storage(kb).lock():
        with pytest.raises(FactmillError, match="another process is writing"):
            inline.update(kb, min_confidence=0.9)
        assert rows(kb, "select count(*) from documents") == [(5,)]


def test_duplicate_ids_are_named(inline, tmp_path):
    records = [{"id": name, "text": f"Text {i}."} for i, name in enumerate("abab")]
    (corpus := tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, records)))
    with pytest.raises(FactmillError, match=r"duplicate ids: 'a' at .*corpus.* and .*; 'b' at"):
        inline.build(corpus, tmp_path / "kb")


def test_japanese_text_is_refused_by_an_english_model_but_a_quotation_is_not(inline, tmp_path):
    japanese = ["夏目漱石は、1867年に江戸で生まれた。", "NHKは東京にある。"]
    with pytest.raises(FactmillError, match="--model ja"):
        inline.build([*japanese, "It rained."], tmp_path / "kb")
    inline.build(["Soseki (夏目漱石) wrote novels.", japanese[0], "It rained."], tmp_path / "kb")
    assert rows(tmp_path / "kb", "select count(*) from documents") == [(3,)]


def test_a_dump_in_another_language_is_refused_at_once(inline, tmp_path):
    with pytest.raises(FactmillError, match="in the language 'de'"):
        inline.build(write_dump(tmp_path / "de.xml", ARTICLES, "de"), tmp_path / "kb")
    assert not (tmp_path / "kb").exists()


def test_other_sections_need_the_whole_corpus(inline, kb, dump):
    with pytest.raises(FactmillError, match="--prune"):
        inline.update(kb, dump, sections="all")


@pytest.mark.parametrize("full_at", ["layers/scores", "generations/", "manifest.json"])
def test_a_full_disk_leaves_the_last_generation_whole(inline, kb, dump, monkeypatch, full_at):
    before, create = contents(kb), FolderStorage.create

    def create_until_full(storage, name):
        if name.startswith(full_at):
            raise OSError(errno.ENOSPC, "No space left on device")
        return create(storage, name)

    write_dump(dump, {9: Article("Oslo", "'''Oslo''' lies in [[Norway]].")})
    with monkeypatch.context() as full, pytest.raises(OSError, match="No space"):
        full.setattr(FolderStorage, "create", create_until_full)
        inline.update(kb, dump)
    assert contents(kb) == before
    assert inline.update(kb, dump).generation.counts["documents"] == 6


def test_a_kb_of_a_later_format_is_refused(kb):
    manifest = json.loads((kb / "manifest.json").read_text())
    (kb / "manifest.json").write_text(json.dumps(manifest | {"factmill_kb_format": 99}))
    with pytest.raises(FactmillError, match="upgrade factmill"):
        factmill.open(kb)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("build missing.xml --out kb", "missing.xml"),
        ("build dump.xml --out kb --model huge", "no model 'huge'"),
        ("build dump.xml --out kb --min-confidence 90", "between 0 and 1"),
        ("build dump.xml --out dump.xml", "not a KB"),
        ("update nowhere dump.xml", "not a KB"),
        ("status .", "not a KB"),
        ("extract missing.txt", "missing.txt"),
    ],
)
def test_errors_are_one_line(dump, monkeypatch, capsys, command, cause):
    monkeypatch.chdir(dump.parent)
    assert main(command.split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.name for path in dump.parent.iterdir()] == ["dump.xml"]
