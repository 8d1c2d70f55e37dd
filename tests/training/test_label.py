import json

import pyarrow.parquet as pq
import pytest

import factmill
from factmill import FactmillError
from factmill.cli.main import main
from factmill.pipeline.cluster import ray_session
from factmill.schemas.docred import parse_document
from factmill.training.matching import entity_names
from factmill.workers.silver_files import SilverSet
from tests.pipeline.wiki import Article, write_dump
from tests.training import tiny


@pytest.fixture(scope="module", autouse=True)
def ray():
    with ray_session():
        yield


def documents_in(folder):
    silver = SilverSet(folder)
    return [silver.read(number)[0] for number in range(len(silver.summaries))]


def test_label_resume_and_learn(trained, recipe, data, tmp_path, capsys):
    distant = tiny.make_documents(30, seed=7)
    texts = [
        {"title": person + place, "text": f"{person} was born in {place}. {person} joined Acme."}
        for person in tiny.PEOPLE
        for place in tiny.PLACES
    ]
    out, inputs = tmp_path / "silver", [tiny.write_json(tmp_path / "distant.json", distant)]
    first = factmill.label(inputs, out, model=trained, progress=False)
    given = {each["title"]: parse_document(each) for each in distant}
    for document in documents_in(out):
        assert document.passage.words == given[document.title].passage.words
        assert [(*each[:3], tuple(each.evidence)) for each in document.labels] == given[
            document.title
        ].labels

    inputs.append(tmp_path / "texts.jsonl")
    inputs[1].write_text("\n".join(map(json.dumps, [*texts, {"text": "It rained."}, {"text": ""}])))
    assert main(["label", *map(str, inputs), "--out", str(out), "--model", str(trained)]) == 0
    printed = capsys.readouterr().out
    assert f"25 labelled, {first.labelled} labelled before" in printed
    assert "1 × no text" in printed
    assert pq.read_table([*out.glob("*.parquet")]).num_rows == first.labelled + 25
    assert not any(out.glob("*/*"))
    with pytest.raises(FactmillError, match="another model or reference"):
        factmill.label(inputs, out, model="small", progress=False)

    settings = {"defaults.epochs": 6, "stages.relations.silver_evidence_weight": 1}
    report = factmill.train(recipe, tmp_path / "student", data | {"train": out}, settings=settings)
    assert report["end_to_end"]["f1"] > 90


def test_a_reference_gives_distant_labels(tmp_path):
    lead = "'''Ole''' (5 February 1810 – 1880) was born in [[Bjørgvin|Bergenhus]], in Norway."
    articles = {
        1: Article("Ole Bull", lead),
        2: Article("Bjørgvin", redirect="Bergen"),
    }
    (ids := tmp_path / "ids.tsv").write_text("Ole Bull\tQ1\nBergen\tQ2\nNorway\tQ3\nOslo\tQ4\n")
    item, claim = "<http://www.wikidata.org/entity/Q", "<http://www.wikidata.org/prop/direct/P"
    date = '"1810-02-05T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime>'
    statements = [(1, 19, f"{item}2>"), (2, 17, f"{item}3>"), (1, 569, date), (1, 20, f"{item}4>")]
    lines = [f"{item}{s}> {claim}{relation}> {o} .\n" for s, relation, o in statements]
    (reference := tmp_path / "reference.nt").write_text("".join(lines))
    dump, out = write_dump(tmp_path / "dump.xml", articles), tmp_path / "silver"
    factmill.label(dump, out, model="small", ids=ids, reference=reference, progress=False)
    (document,) = documents_in(out)
    names = [own[0] for own in entity_names(document.passage)]
    assert {(names[s], relation, names[o]) for s, relation, o, _ in document.labels} == {
        ("Ole", "P19", "Bergenhus"),
        ("Ole", "P569", "5 February 1810"),
        ("Bergenhus", "P17", "Norway"),
    }


def test_a_folder_with_other_files_is_refused(trained, tmp_path):
    (tmp_path / "notes.txt").write_text("Ann joined Acme.")
    with pytest.raises(FactmillError, match="not empty"):
        factmill.label(tmp_path / "notes.txt", tmp_path, model=trained)
