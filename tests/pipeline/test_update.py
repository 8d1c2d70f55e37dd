import dataclasses
import itertools
import shutil

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import factmill
from factmill.cli.main import main
from factmill.kb import compaction
from factmill.schemas.model import ModelConfig, find_model
from factmill.workers.tagger import Tagger
from tests.pipeline.wiki import ARTICLES, LEADS, TITLES, Article, contents, rows, write_dump

BIRTHPLACES = "select subject, object from facts where relation = 'place of birth' order by all"


@pytest.fixture
def dump(tmp_path):
    return lambda articles: write_dump(tmp_path / "dump.xml", articles)


@pytest.fixture
def kb(inline, dump, tmp_path):
    inline.build(dump(ARTICLES), tmp_path / "it's a [kb]")
    inline.scored = 0
    return tmp_path / "it's a [kb]"


def edit(articles, revision, kind, page_id, lead, title):
    old = articles.get(page_id)
    is_free = all(each.title != title for each in articles.values())
    if kind == "delete" and len(articles) > 1:
        articles.pop(page_id, None)
    elif kind == "write" and (old or is_free):
        articles[page_id] = Article(old.title if old else title, lead, revision)
    elif kind == "rename" and old and is_free:
        articles[page_id] = old._replace(title=title)
        articles[revision] = Article(old.title, revision=revision, redirect=title)
    elif kind == "redirect" and old:
        articles[page_id] = Article(old.title, revision=revision, redirect=title)


EDITS = st.tuples(
    st.sampled_from(["write", "delete", "rename", "redirect"]),
    st.integers(1, 7),
    st.sampled_from(LEADS),
    st.sampled_from(TITLES),
)


@given(st.lists(st.lists(EDITS, min_size=2, max_size=5), min_size=2, max_size=3))
@settings(
    max_examples=6,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
    phases=[Phase.generate],
)
def test_an_updated_kb_equals_a_fresh_one(inline, kb, dump, tmp_path_factory, monkeypatch, updates):
    monkeypatch.setattr(compaction, "MAX_SMALL_PARTS", 2)
    folder = tmp_path_factory.mktemp("history")
    shutil.copytree(kb, folder / "updated", symlinks=True)
    articles, revisions = dict(ARTICLES), itertools.count(100)
    for edits in updates:
        before = dict(articles)
        for change in edits:
            edit(articles, next(revisions), *change)
        changed = dict(articles.items() - before.items())
        if changed and before.keys() <= articles.keys():  # As a daily adds-changes dump has it.
            inline.update(folder / "updated", dump(changed))
        else:
            inline.update(folder / "updated", dump(articles), prune=True)
    inline.build(dump(articles), folder / "fresh")
    assert contents(folder / "updated") == contents(folder / "fresh")


def test_the_models_see_only_text_that_changed(inline, kb, dump):
    articles = ARTICLES | {
        1: Article(TITLES[0], LEADS[0] + "\n== Works ==\nHe wrote ''Peer Gynt''.", 2),
        2: Article("Bergen, Norway", LEADS[1], 2),
        3: Article(TITLES[2], LEADS[2].replace("a singer", "a [[soprano]]"), 2),
        6: Article("Bjørgvin", redirect="Bergen, Norway"),
    }
    report = inline.update(kb, dump(articles))
    assert inline.scored == report.documents.for_models == 1
    assert ("Ole Bull", "Bergen, Norway") in rows(kb, BIRTHPLACES)


def test_nothing_changed_makes_no_generation(inline, kb, dump):
    report = inline.update(kb, dump(ARTICLES), prune=True)
    assert (report.committed, report.generation.number, inline.scored) == (False, 1, 0)


def test_only_prune_removes_and_rollback_brings_it_back(inline, kb, dump):
    before = contents(kb)
    without_bull = dump({number: ARTICLES[number] for number in range(1, 5)})
    assert not inline.update(kb, without_bull).committed
    assert inline.update(kb, without_bull, prune=True).documents.removed == 1
    assert rows(kb, BIRTHPLACES) == [("Edvard Grieg", "Bergen")]
    assert rows(kb, "select distinct change from changes where subject = 'Ole Bull'") == [
        ("removed",)
    ]

    assert factmill.rollback(kb).number == 1
    assert contents(kb) == before
    with pytest.raises(factmill.FactmillError, match="nothing to go back to"):
        factmill.rollback(kb)


@pytest.mark.parametrize("prune", [False, True])
def test_an_older_revision_never_replaces_a_newer_one(inline, kb, dump, prune):
    inline.update(kb, dump({1: Article(TITLES[0], LEADS[5], 9)}))
    assert not inline.update(kb, dump(ARTICLES), prune=prune).committed
    assert rows(kb, "select revision from documents where title = 'Edvard Grieg'") == [(9,)]


def test_inputs_may_follow_options(kb, dump, capsys):
    assert main(["update", str(kb), "--prune", str(dump({1: ARTICLES[1]})), "--dry-run"]) == 0
    assert "4 removed" in capsys.readouterr().out


def test_a_dry_run_counts_and_changes_nothing(inline, kb, dump):
    files = {path: path.read_bytes() for path in kb.rglob("*") if path.is_file()}
    articles = {
        1: Article(TITLES[0], LEADS[5], 2),
        2: ARTICLES[2],
        9: Article("Oslo", "Oslo is a city."),
    }
    report = inline.update(kb, dump(articles), prune=True, dry_run=True)
    assert dataclasses.astuple(report.documents) == (1, 1, 3, 1, 2)
    assert {path: path.read_bytes() for path in kb.rglob("*") if path.is_file()} == files


def test_settings_run_no_model_and_are_kept(inline, kb, dump, tmp_path):
    (ids := tmp_path / "ids.tsv").write_text("Bergen\tQ26793\n")
    inline.update(kb, ids=ids, min_confidence=0.95)
    assert inline.scored == 0
    ids.unlink()
    moved = kb.rename(tmp_path / "moved")
    inline.update(moved, dump({9: Article("Oslo", "'''Oslo''' lies in [[Norway]].")}))
    assert rows(moved, "select label from entities where qid = 'Q26793'") == [("Bergen",)]
    assert rows(moved, "select min(confidence) >= 0.95 from facts") == [(True,)]


def test_a_new_relation_model_reuses_the_mentions(inline, kb, tmp_path, monkeypatch):
    model = shutil.copytree(find_model("small"), tmp_path / "model")
    config = ModelConfig.read(model)
    architecture = dataclasses.replace(config.architecture, max_relations_per_pair=1)
    dataclasses.replace(config, architecture=architecture).write(model)
    monkeypatch.setattr(Tagger, "find_entities", None)
    inline.update(kb, model=model)
    assert inline.scored == len(ARTICLES)

    shutil.rmtree(model)
    assert inline.update(kb, min_confidence=0.9).committed


def test_fusion_scores_again_and_is_kept_until_it_is_switched_off(inline, kb, dump, tmp_path):
    plain = contents(kb)
    inline.update(kb, fusion=True)
    assert inline.scored == len(ARTICLES)
    assert ("Edvard Grieg", "Bergen") in rows(kb, BIRTHPLACES)
    assert not inline.update(kb, dump(ARTICLES)).committed
    inline.build(dump(ARTICLES), tmp_path / "fresh", fusion=True)
    assert contents(kb) == contents(tmp_path / "fresh") != plain

    inline.update(kb, fusion=False)
    assert contents(kb) == plain


def test_old_parts_are_compacted_and_collected(inline, kb, dump, monkeypatch):
    monkeypatch.setattr(compaction, "MAX_SMALL_PARTS", 1)
    for revision in range(2, 5):
        text = f"'''Bergen''' has {revision} rivers."
        report = inline.update(kb, dump({2: Article("Bergen", text, revision)}))
    assert [len(parts) for parts in report.generation.layers.values()] == [1, 1, 1, 1]
    assert len(list(kb.glob("layers/**/*.parquet"))) == 2 * 4
    assert sorted(path.name for path in (kb / "generations").iterdir()) == ["3", "4"]
    assert [each["generation"] for each in factmill.status(kb)["generations"]] == [1, 2, 3, 4]
