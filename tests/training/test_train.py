import csv
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from filelock import FileLock
from safetensors.torch import load_file

import factmill
from factmill import FactmillError
from factmill.schemas.docred import parse_document
from factmill.schemas.model import ModelConfig
from factmill.training import loop
from factmill.training.datasets import Sample
from factmill.training.recipe import Recipe, Stage, read_recipe, shipped_recipes
from factmill.training.relation_objective import RelationExample
from factmill.workers.model import Model
from factmill.workers.silver import teach
from factmill.workers.silver_files import LOGIT_STEP, SilverSet
from tests.training import tiny


def curve(model, stage):
    with (model / "training" / stage / "curve.csv").open() as file:
        return [{key: float(row[key]) for key in row} for row in csv.DictReader(file)]


def assert_same_weights(first, second, file):
    torch.testing.assert_close(load_file(first / file), load_file(second / file), rtol=0, atol=0)


def test_a_trained_model_reads_plain_text_wherever_it_is_moved(trained, data, tmp_path):
    moved = shutil.copytree(trained, tmp_path / "moved", ignore=shutil.ignore_patterns("training"))
    assert ModelConfig.read(moved).architecture.encoder == "encoder"
    report = factmill.evaluate(data["dev"], model=moved, end_to_end=True)
    assert report["f1"] == report["cluster_f1"] == 100
    assert report["pos_evi_f1"] > 90
    text = "Eve was born in Lima. It rained. Eve joined Zeta."
    facts = factmill.Extractor.load(moved)(text, min_confidence=0.5).facts
    found = {(fact.subject, fact.relation, fact.object) for fact in facts}
    assert found == {("Eve", "born", "Lima"), ("Eve", "employer", "Zeta")}


def test_the_card_and_the_curves_tell_of_the_run(trained):
    card = (trained / "README.md").read_text()
    assert "| F1, given entities | 100.0 |" in card
    assert "LoRA, rank 4" in card
    assert str(trained.parent) not in card
    first, *_, last = curve(trained, "relations")
    assert last["step"] == last["steps"]
    assert last["relation_loss"] < first["relation_loss"] / 5


def test_the_evidence_loss_improves_the_evidence(recipe, data, trained, tmp_path):
    settings = {"stages.tagger": False, "stages.relations.evidence_weight": 0}
    without = factmill.train(recipe, tmp_path / "model", data, settings=settings)
    with_loss = factmill.train(recipe, trained, data)
    assert with_loss["given_entities"]["pos_evi_f1"] > without["given_entities"]["pos_evi_f1"] + 10


def test_an_interrupted_run_ends_with_the_same_weights(
    recipe, data, trained, tmp_path, monkeypatch
):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    seen = []

    def interrupt(stage, point):
        seen.append((stage, point["step"]))
        if point["step"] == 40:
            raise KeyboardInterrupt

    for _ in ("relations", "tagger"):
        with pytest.raises(KeyboardInterrupt):
            factmill.train(recipe, tmp_path, data, on_point=interrupt)
        assert not (tmp_path / "config.json").exists()
    factmill.train(recipe, tmp_path, data, on_point=interrupt)
    assert len(seen) == len(set(seen))
    for file in ("relations.safetensors", "tagger.safetensors"):
        assert_same_weights(tmp_path, trained, file)
    assert len(curve(tmp_path, "tagger")) == len(curve(trained, "tagger"))


@pytest.mark.parametrize("name", ["dreeam", "kd-docre"])
def test_teacher_and_student_recipes(name, encoder, data, tmp_path):
    distant = tiny.make_documents(40, seed=3)
    for document in distant[:20]:
        del document["labels"]
    inputs = data | {"distant": tiny.write_json(tmp_path / "distant.json", distant)}
    settings = {
        "model": {"encoder": str(encoder), "relation_set": False, "pooled_layers": 1},
        "model.typed_mentions": True,
        "model.head_width": 16,
        "model.group_size": 4,
        "stages.teacher": {"epochs": 2, "encoder_rate": 3e-3, "head_rate": 3e-2},
        "stages.student": {"epochs": 6, "encoder_rate": 3e-3, "head_rate": 3e-2},
        "stages.fine-tuning.epochs": 0.1,
        "stages.tagger": False,
    }
    report = factmill.train(name, tmp_path / "model", inputs, settings=settings)
    assert report["given_entities"]["f1"] == 100
    first, *_, last = curve(tmp_path / "model", "student")
    taught = "silver_evidence_loss" if name == "dreeam" else "distillation_loss"
    assert 0 < last[taught] < first[taught] / 2
    assert "encoder.word_embeddings" in load_file(tmp_path / "model/relations.safetensors")


def test_own_relations_and_types_start_from_a_models_weights(trained, data, tmp_path):
    own = {}
    for name, path in data.items():
        own[name] = tmp_path / f"{name}.json"
        own[name].write_text(path.read_text().replace('"employer"', '"at"').replace("ORG", "FIRM"))
    names = tiny.write_json(tmp_path / "names.json", {"at": "works at", "born": "born in"})
    settings = {"model.start_from": str(trained), "model.relation_set": str(names)}

    still = {"epochs": 0.01, "encoder_rate": 0, "head_rate": 0}
    frozen = settings | {"stages.relations": still, "stages.tagger": still}
    kept = factmill.train("custom", tmp_path / "kept", own, settings=frozen)
    assert kept["given_entities"]["by_relation"]["born"]["recall"] == 100

    quick = {"epochs": 3, "head_rate": 3e-2, "encoder_rate": 1e-3}
    settings |= {"stages.relations": quick, "stages.tagger": quick}
    report = factmill.train("custom", tmp_path / "own", own, settings=settings)
    assert report["end_to_end"]["f1"] == 100
    assert ModelConfig.read(tmp_path / "own").architecture.entity_types == ("FIRM", "LOC", "PER")
    text = "Bob joined Acme. It rained. Bob was born in Rome. It rained."
    facts = factmill.Extractor.load(tmp_path / "own")(text, min_confidence=0.5).facts
    assert {fact.relation for fact in facts} == {"works at", "born in"}


def test_incomplete_labels_do_not_teach_that_a_relation_is_absent(recipe, data, tmp_path):
    sparse = [each | {"labels": []} for each in tiny.make_documents(300, seed=4)]
    inputs = data | {"sparse": tiny.write_json(tmp_path / "sparse.json", sparse)}
    settings = {
        "inputs.sparse": "documents whose labels are missing",
        "stages.tagger": False,
        "stages.relations": {"data": {"sparse": 1}, "incomplete": ["sparse"], "epochs": 2},
    }
    factmill.train(recipe, tmp_path / "model", inputs, settings=settings)
    assert factmill.evaluate(data["dev"], model=tmp_path / "model", threshold=1)["f1"] == 100


def test_a_label_stage_averages_its_teachers(recipe, trained, data, tmp_path):
    other = tmp_path / "other"
    factmill.train(recipe, other, data, settings={"seed": 1, "defaults.epochs": 0.2})
    settings = {
        "model.start_from": str(trained),
        "model.encoder": False,
        "stages": {"relations": False, "tagger": False},
        "stages.taught": {"task": "label", "co_teachers": {str(other): 0.5}},
    }
    factmill.train(recipe, tmp_path / "model", data, settings=settings)

    document, stored = SilverSet(tmp_path / "model/training/taught").read(0)
    first, second = (
        teach(Model.load(each).scorer, [document.passage])[0].logits for each in (trained, other)
    )
    assert abs(first - second).max() > 2
    assert stored.logits == pytest.approx((2 * first + second) / 3, abs=LOGIT_STEP)


def test_a_branch_starts_where_its_sibling_did_and_is_averaged_with_it(
    recipe, trained, data, tmp_path
):
    still = {"task": "relations", "branch": True, "encoder_rate": 0, "head_rate": 0}
    settings = {
        "model": {"start_from": str(trained), "encoder": False},
        "defaults.epochs": 0.2,
        "stages": {"tagger": False, "still": still},
    }
    factmill.train(recipe, tmp_path, data, settings=settings)
    start, moved, mean = (
        load_file(folder / "relations.safetensors")["head.bilinear.bias"]
        for folder in (trained, tmp_path / "training/relations", tmp_path)
    )
    assert (moved - start).abs().max() > 0.01
    assert mean.tolist() == pytest.approx(((start + moved) / 2).tolist())


def test_the_self_taught_recipe_at_toy_size(trained, data, tmp_path):
    inputs = {"redocred": data["train"], "dev": data["dev"]}
    for seed, name in enumerate(["docred", "leads", "more_leads"], start=3):
        documents = tiny.make_documents(20, seed)
        if name != "docred":
            documents = [each | {"vertexSet": [], "labels": None} for each in documents]
        inputs[name] = tiny.write_json(tmp_path / f"{name}.json", documents)
    settings = {"model": {"start_from": str(trained), "relation_set": False}}
    for name in ("completed", "silver", "completed_again", "more_silver"):
        settings[f"stages.{name}.co_teachers"] = {"small": False, str(trained): 1}
    report = factmill.train("base-self-taught", tmp_path / "model", inputs, settings=settings)
    assert report["end_to_end"]["f1"] == 100
    assert len(SilverSet(tmp_path / "model/training/more_silver").summaries) == 20


def test_masking_hides_a_share_of_the_text_and_no_marker(trained):
    model = Model.load(trained)
    stage = Stage(task="relations", data={"train": 1}, masking=0.25)
    sample = Sample(parse_document(tiny.make_documents(1, seed=1)[0]), None, False)
    example = RelationExample.of(sample, model.pieces, model.config.architecture, stage)
    torch.manual_seed(0)
    draws = np.array([example.masked(stage.masking).tokens.ids for _ in range(400)])

    ids = example.marked.tokens.ids
    is_changed = draws != ids
    assert set(draws[is_changed]) == {model.pieces.mask}
    assert is_changed.any(0).sum() == len(sample.document.passage.words)
    assert not is_changed[:, ids == model.pieces.marker].any()
    assert is_changed[:, is_changed.any(0)].mean() == pytest.approx(0.25, abs=0.02)


def test_dev_texts_are_never_trained_on(recipe, data, tmp_path):
    with pytest.raises(FactmillError, match="not in dev"):
        factmill.train(recipe, tmp_path / "model", data | {"train": data["dev"]})


def test_a_folder_with_something_else_is_refused(recipe, data, trained, tmp_path):
    with pytest.raises(FactmillError, match="other settings"):
        factmill.train(recipe, trained, data, settings={"seed": 1})
    with pytest.raises(FactmillError, match="other settings"):
        factmill.train(recipe, trained, data | {"train": data["dev"]})
    with FileLock(trained / "training/lock"), pytest.raises(FactmillError, match="another process"):
        factmill.train(recipe, trained, data)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(FactmillError, match="not empty"):
        factmill.train(recipe, tmp_path, data)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"stages.tagger.epoch": 2}, "no setting stages.tagger.epoch"),
        ({"stages.tagger.epochs": "two"}, "stages.tagger.epochs must be a number"),
        ({"stages.tagger.epochs": 0}, "more than 0"),
        ({"stages.relations.loss": "hinge"}, "must be binary or adaptive"),
        ({"stages.relations.data.dev": 1}, "cannot train on 'dev'"),
        ({"stages.relations": False}, "needs a stage for relations"),
        ({"stages.relations.distillation_weight": 1}, "a folder of silver labels"),
        ({"stages.tagger.co_teachers": {"small": 1}}, "only a label stage"),
        ({"stages.l": {"task": "label", "co_teachers": {"small": 1}}}, "small does not know born"),
        ({"stages.relations.branch": True}, "a branch must follow"),
        ({"stages.tagger.branch": True}, "a branch must follow"),
        ({"model.start_from": "small"}, "small has another encoder"),
        ({"model.relation_set": "docred"}, "has the relation born"),
        ({"inputs.more": "extra", "stages.tagger.data.more": 1}, r"more=PATH \(extra\)"),
    ],
)
def test_a_faulty_recipe_is_refused_before_anything_is_written(
    settings, message, recipe, data, tmp_path
):
    with pytest.raises(FactmillError, match=message):
        factmill.train(recipe, tmp_path / "model", data, settings=settings)
    assert not (tmp_path / "model").exists()


def test_shipped_recipes():
    names = [name for name in shipped_recipes() if name != "distil"]
    recipes = {name: Recipe.of(read_recipe(name, None), name) for name in names}
    large = recipes["dreeam-large"].stages
    assert [*large] == ["teacher", "silver", "student", "fine-tuning", "tagger"]
    assert [large[name].epochs for name in ("teacher", "student", "fine-tuning")] == [30, 5, 10]
    assert (large["teacher"].evidence_weight, large["student"].evidence_weight) == (0.05, 0)
    assert recipes["atlop"].stages["teacher"].evidence_weight == 0
    assert recipes["small"].stages["relations"].incomplete == ("docred",)


def test_a_stage_that_has_not_begun_can_be_mended(recipe, data, trained, tmp_path):
    settings = {"model": {"start_from": str(trained), "encoder": False}, "defaults.epochs": 0.1}
    with pytest.raises(FactmillError, match="lora_rank must be"):
        factmill.train(recipe, tmp_path, data, settings=settings | {"stages.tagger.lora_rank": 2})
    with pytest.raises(FactmillError, match=r"other settings \(stages"):
        factmill.train(recipe, tmp_path, data, settings=settings | {"stages.relations.epochs": 1})
    ran = set()
    factmill.train(
        recipe, tmp_path, data, settings=settings, on_point=lambda name, _: ran.add(name)
    )
    assert ran == {"tagger"}


def test_the_command_needs_no_ray_duckdb_or_spacy(recipe, data, tmp_path):
    program = (
        "import sys; sys.modules.update(ray=None, duckdb=None, spacy=None, transformers=None); "
        "import factmill.__main__"
    )
    inputs = [f"{name}={path}" for name, path in data.items()]
    options = "--data", *inputs, "--set", "defaults.epochs=0.1", "description=Mine"
    command = [sys.executable, "-c", program, "train", recipe, "--out", tmp_path, *options]
    assert "by name" in subprocess.check_output(command, text=True)
    assert "Mine." in (tmp_path / "README.md").read_text()
