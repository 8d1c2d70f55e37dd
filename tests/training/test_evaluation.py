import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import factmill
from factmill import FactmillError
from factmill.cli.main import main
from factmill.schemas.docred import parse_document
from factmill.schemas.documents import Candidate
from factmill.schemas.model import Calibration
from factmill.training.calibration import Curve, fit_calibration, margin_at
from factmill.workers.fusion import fuse
from factmill.workers.model import Model
from tests.training.tiny import make_documents, mention, write_json

SENTENCES = [["Ann", "met", "Bob"], ["Rain"], ["Oslo", "had", "ANN"]]
ANN, BOB, OSLO, ANN_AGAIN = (
    mention(SENTENCES[sentence], sentence, word, "PER")
    for sentence, word in [(0, 0), (0, 2), (2, 0), (2, 2)]
)
DOCUMENT = {
    "title": "Ann",
    "sents": SENTENCES,
    "vertexSet": [[ANN, ANN_AGAIN], [BOB], [OSLO]],
    "labels": [
        {"h": 0, "t": 1, "r": "met", "evidence": [0]},
        {"h": 0, "t": 2, "r": "in", "evidence": []},
        {"h": 1, "t": 2, "r": "in", "evidence": [0, 2]},
    ],
}


def row(subject, relation, target, evidence=(), **more):
    triple = {"h_idx": subject, "t_idx": target, "r": relation}
    return {"title": "Ann", **triple, "evidence": evidence, **more}


@pytest.fixture
def score(tmp_path):
    def run(predictions, **options):
        file = write_json(tmp_path / "predictions.json", predictions)
        data = write_json(tmp_path / "data.json", [DOCUMENT])
        return factmill.evaluate(data, predictions=file, **options)

    return run


def test_the_published_scorers_figures(shared):
    report = factmill.evaluate(
        shared / "data/docre/redocred_dev.json.gz",
        predictions=shared / "cases/scoring/predictions.json",
        train=shared / "data/docre/redocred_train_part.json.gz",
        limit=100,
    )
    expected = json.loads((shared / "cases/scoring/expected.json").read_text())
    assert {key: report[key] for key in expected} == pytest.approx(expected, abs=0.001)


def test_figures_worked_out_on_paper(score, tmp_path):
    seen = write_json(tmp_path / "train.json", [DOCUMENT | {"labels": DOCUMENT["labels"][:1]}])
    rows = [row(0, "met", 1, [0, 1]), row(0, "met", 1), row(0, "in", 2, [2])]
    report = score([*rows, row(2, "met", 1, [0]), row(1, "saw", 0)], train=seen)
    expected = {
        "precision": 2 / 4,
        "recall": 2 / 3,
        "ign_f1": 4 / 9,  # Precision 1/3.
        "evi_f1": 2 / (4 + 3),
        "pos_evi_f1": 2 / (2 + 1),
        "macro_f1": 2 / 3,
        "intra_f1": 4 / (3 + 2),
        "inter_f1": 0,
    }
    assert {key: report[key] / 100 for key in expected} == pytest.approx(expected)
    assert {key: each["recall"] for key, each in report["by_distance"].items()} == {
        "0": 100,
        "2": 0,
    }


def test_a_split_entity_is_wrong_strictly_and_right_once_by_name(score):
    labels = [
        {"h": 0, "t": 2, "r": "met"},
        {"h": 1, "t": 2, "r": "met"},
        {"h": 2, "t": 3, "r": "in"},
    ]
    own = DOCUMENT | {"vertexSet": [[ANN], [ANN_AGAIN], [BOB], [OSLO]], "labels": labels}
    report = score([own], end_to_end=True)
    figures = [report[key] for key in ("f1", "f1_by_name", "mention_f1", "cluster_f1")]
    assert figures == pytest.approx([100 / 3, 200 / 3, 100, 400 / 7])


def test_scores_give_a_best_threshold_and_plots(score, tmp_path):
    rows = [row(0, "met", 1, score=0.9), row(0, "in", 2, score=0.6), row(2, "in", 0, score=0.3)]
    report = score(rows, plots=tmp_path / "plots", threshold=0.7)
    assert (report["f1"], report["best_f1"], report["best_threshold"]) == pytest.approx(
        (50, 80, 0.6)
    )
    assert {path.stem for path in tmp_path.glob("plots/*.png")} == {
        "calibration",
        "precision-recall",
    }


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([row(0, "met", 3)], "item 1: there is no entity 3"),
        ([row(0, "met", 1) | {"title": "Bob"}], "no document has the title 'Bob'"),
        ([row(0, "met", 1, score="high")], "'score' must be a number"),
        ([DOCUMENT], "end-to-end scoring takes whole documents"),
        ({"Ann": []}, "expected a JSON array"),
    ],
)
def test_faulty_predictions(score, predictions, message):
    with pytest.raises(FactmillError, match=rf"predictions\.json: .*{message}"):
        score(predictions)


def test_result_json_for_withheld_labels_scores_as_the_model_does(trained, data, tmp_path, capsys):
    documents = [each | {"labels": None} for each in json.loads(data["dev"].read_text())]
    test, result = write_json(tmp_path / "test.json", documents), tmp_path / "result.json"
    assert main(["evaluate", str(test), "--model", str(trained)]) == 1
    assert main(["evaluate", str(test), "--model", str(trained), "--result", str(result)]) == 0
    capsys.readouterr()
    assert main(["evaluate", str(data["dev"]), "--predictions", str(result), "--json"]) == 0
    from_file = json.loads(capsys.readouterr().out)
    direct = factmill.evaluate(data["dev"], model=trained)
    assert (from_file["f1"], from_file["evi_f1"]) == (100, direct["evi_f1"])


def test_fusion_averages_in_the_margin_on_the_evidence_alone(trained):
    scorer = Model.load(trained, device="cpu").scorer
    fields = make_documents(1, seed=6)[0]
    label = fields["labels"][0]
    (at,) = label["evidence"]
    words = fields["sents"][at]
    entities = [
        [each | {"sent_id": 0} for each in entity if each["sent_id"] == at]
        for entity in fields["vertexSet"][:2]
    ]
    short = parse_document({"title": "", "sents": [words], "vertexSet": entities}).passage
    (alone,) = [each for each in scorer.score([short])[0] if each[:3] == (0, label["r"], 1)]
    candidate = Candidate(0, label["r"], 1, 1.0, [at])
    fused = fuse(scorer, [parse_document(fields).passage], [[candidate]])
    assert fused == [[candidate._replace(margin=(1 + alone.margin) / 2)]]


def test_calibration_finds_the_true_curve():
    random, truth = np.random.default_rng(0), Calibration(a=1.2, b=0.8, c=-0.6, d=0.5)
    margins = random.uniform(-4, 6, 20_000)
    correct = random.random(len(margins)) < [truth.probability(margin) for margin in margins]
    fitted = fit_calibration(margins, correct, correct.sum())
    for probability in (0.05, 0.5, 0.9):
        assert fitted.probability(margin_at(truth, probability)) == pytest.approx(
            probability, abs=0.02
        )


@given(st.lists(st.tuples(st.integers(-6, 20), st.booleans()), max_size=12), st.integers(0, 3))
def test_any_outcomes_give_a_rising_curve_and_the_best_threshold(outcomes, missed):
    margins, correct = [each[0] for each in outcomes], [each[1] for each in outcomes]
    true_count = sum(correct) + missed

    def f1(threshold):
        kept = [is_right for margin, is_right in outcomes if margin >= threshold]
        return 2 * sum(kept) / max(len(kept) + true_count, 1)

    fitted, best = fit_calibration(margins, correct, true_count), max(map(f1, range(-6, 21)))
    assert f1(fitted.threshold) == pytest.approx(best)
    assert Curve.of(margins, correct, true_count).best()[1] == pytest.approx(best)
    probabilities = [fitted.probability(margin) for margin in range(-6, 21)]
    assert probabilities == sorted(probabilities)
