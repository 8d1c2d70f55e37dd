"""The recipe for a GPU, at toy size."""

import json
import subprocess
import sys

import pytest

import factmill
from factmill.schemas.docred_files import stream_documents
from factmill.workers.silver_files import SilverSet
from tests.training import tiny

WITH_ONLY_TORCH = (
    "import sys; "
    "sys.modules.update(dict.fromkeys('ray duckdb spacy transformers ijson orjson rich'.split())); "
    "import factmill.__main__"
)


def test_prepare_cuts_text_and_copies_labelled_documents(trained, data, tmp_path):
    factmill.prepare(data["dev"], tmp_path / "dev.jsonl.zst", model=trained)
    assert [*stream_documents(tmp_path / "dev.jsonl.zst")] == [*stream_documents(data["dev"])]

    texts = ["Ann joined Acme. It rained.", "", "It rained. " * 400]
    report = factmill.prepare(texts, tmp_path / "texts.jsonl", model=trained)
    first, *parts = (each.passage for each in stream_documents(tmp_path / "texts.jsonl"))
    assert (first.words[:4], first.sentence_starts) == (["Ann", "joined", "Acme", "."], [0, 4])
    assert [len(part.words) for part in parts] == [300] * 4
    assert (report.documents, report.skipped.total()) == (5, 1)


def test_prepare_copies_each_labelled_document_once_wherever_it_stands(trained, tmp_path):
    first, second = tiny.make_documents(2, seed=5)
    bare = first | {"title": "Bare", "vertexSet": [], "labels": []}
    (tmp_path / "sets").mkdir()
    files = [
        tiny.write_json(tmp_path / "sets" / f"{number}.json", documents)
        for number, documents in enumerate([[bare, first, second], [bare]])
    ]
    expected = [document for file in files for document in stream_documents(file)]
    for inputs in (tmp_path / "sets", [bare, first, second, bare]):
        factmill.prepare(inputs, tmp_path / "out.jsonl", model=trained)
        assert [*stream_documents(tmp_path / "out.jsonl")] == expected

    broken = second | {"labels": [{"h": 0, "t": 99, "r": "P19"}]}
    with pytest.raises(factmill.FactmillError, match="item 2: there is no entity 99"):
        source = tiny.write_json(tmp_path / "broken.json", [first, broken])
        factmill.prepare(source, tmp_path / "out.jsonl", model=trained)


def test_a_teacher_labels_for_two_students_with_only_torch(encoder, trained, data, tmp_path):
    texts = [" ".join(map(" ".join, each["sents"])) for each in tiny.make_documents(40, seed=3)]
    other = tiny.write_json(tmp_path / "other.json", tiny.make_documents(30, seed=4))
    inputs = {"redocred": data["train"], "docred": other, "leads": texts, "dev": data["dev"]}
    for name, source in inputs.items():
        factmill.prepare(source, tmp_path / f"{name}.jsonl", model=trained)
    quickly = "batch_size = 4, epochs = 3, lora_rank = 4, encoder_rate = 1e-2, head_rate = 3e-2"
    student = f"""
        model = {{ start_from = {json.dumps(str(trained))}, relation_set = false }}
        stages = {{ relations.epochs = 0.1, tagger.epochs = 0.1 }}"""
    (tmp_path / "toy.toml").write_text(f"""
        extends = "distil"
        [models.teacher]
        stages = {{ relations = {{ {quickly} }}, tagger = {{ {quickly} }} }}
        [models.teacher.model]
        encoder = {json.dumps(str(encoder))}
        relation_set = false
        head_width = 16
        group_size = 4
        pooled_layers = 1
        [models.base]{student}
        [models.small]{student}
    """)
    command = [sys.executable, "-c", WITH_ONLY_TORCH, "train", "toy.toml", "--out", "out", "--data"]
    command += [f"{name}={name}.jsonl" for name in inputs]
    printed = subprocess.check_output(command, text=True, cwd=tmp_path)

    assert printed.count("by name") == 3
    silver = SilverSet(tmp_path / "out/teacher/training/silver")
    assert [each.entities for each in silver.summaries] == [3] * 40
    for name in ("base", "small"):
        assert " silver |" in (tmp_path / "out" / name / "README.md").read_text("utf-8")
        assert factmill.evaluate(data["dev"], model=tmp_path / "out" / name)["f1"] > 90


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "needs more data: leads=PATH"),
        ({"models.small.stages.tagger.epochs": 0}, "model small: stages.tagger"),
        ({"defaults.epochs": 1}, "put defaults under models.NAME"),
    ],
)
def test_a_faulty_series_is_refused_before_its_first_model(data, tmp_path, settings, message):
    inputs = dict.fromkeys(["redocred", "docred", "dev"], data["dev"])
    with pytest.raises(factmill.FactmillError, match=message):
        factmill.train("distil", tmp_path / "out", inputs, settings=settings)
    assert not (tmp_path / "out").exists()
