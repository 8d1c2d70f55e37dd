import shutil
from collections import Counter

import pytest

import factmill
from factmill.kb.review import sample
from factmill.kb.review.decisions import FOLDER, Decisions, decide
from factmill.kb.review.ledger import Ledger
from tests.kb.sample_kb import FACTS


@pytest.fixture
def kb(sample_kb, tmp_path):
    with factmill.open(shutil.copytree(sample_kb, tmp_path / "kb", symlinks=True)) as opened:
        yield opened


@pytest.mark.parametrize(
    ("successes", "trials", "interval"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (29, 29, (0.8830, 1)), (0, 0, (0, 1))],
)
def test_wilson_interval(successes, trials, interval):
    assert sample.wilson_interval(successes, trials) == pytest.approx(interval, abs=1e-4)


def test_any_fact_may_be_drawn_first(kb):
    draws = [sample.draw_sample(kb.storage, kb.connection, 99).fact_ids for _ in range(40)]
    assert all(sorted(drawn) == sorted(FACTS) for drawn in draws)
    assert len(Counter(drawn[0] for drawn in draws)) > len(FACTS) / 2
    assert sample.read_sample(kb.storage).fact_ids == draws[-1]


def test_earlier_decisions_count_only_as_far_as_the_review_has_come(kb):
    decisions = Decisions(kb.storage)
    for fact_id in ("born", "place"):
        decisions.add(decide(kb.connection, fact_id, "accepted"))
    order = ["born", "died", "gone", "place", "child"]
    drawn = sample.Sample(generation=1, drawn=sample.timestamp(), fact_ids=order)

    def precision():
        return sample.estimate_precision(drawn, Ledger(decisions, kb.connection)).precision

    assert precision() is None
    decisions.add(decide(kb.connection, "died", "rejected"))
    assert precision() == 1 / 2
    assert sample.undecided(drawn, Ledger(decisions, kb.connection), kb.connection) == ["child"]
    decisions.add(decide(kb.connection, "child", "accepted"))
    assert precision() == 3 / 4


def test_a_damaged_decision_is_named(kb):
    (kb.storage.cache / FOLDER).mkdir(parents=True)
    (kb.storage.cache / FOLDER / "mine.json").write_text("{")
    with pytest.raises(factmill.FactmillError, match=r"mine\.json is not a decision"):
        Decisions(kb.storage).read()
