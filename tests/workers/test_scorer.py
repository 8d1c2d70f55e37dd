"""The tuned path against the oracle, and against itself in other batches."""

import copy
import dataclasses

import pytest
import torch

from factmill.schemas.passages import Passage, WordMention
from factmill.workers.batches import run_in_batches
from factmill.workers.model import Model
from tests.oracle import Oracle


def passage(text, *entities):
    words = text.split()
    starts = [0] + [i + 1 for i, word in enumerate(words[:-1]) if word == "."]
    return Passage(
        words=words,
        sentence_starts=starts,
        entities=[[WordMention(*mention) for mention in entity] for entity in entities],
    )


CURIE = passage(
    "Marie Curie was born in Warsaw , Poland . Curie died in 1934 at Passy . She was \u200b 66 .",
    [(0, 2, "PER"), (9, 10, "PER")],
    [(5, 6, "LOC")],
    [(7, 8, "LOC")],
    [(12, 13, "TIME")],
    [(14, 15, "LOC")],
)
NESTED = passage(
    "The University of Oslo is in Norway .", [(1, 4, "ORG")], [(3, 4, "LOC")], [(6, 7, "LOC")]
)
LONG = passage(
    "Bergen lies in Norway . "
    + "It rains there on most days of the year . " * 56
    + "Grieg died there .",
    [(0, 1, "LOC")],
    [(3, 4, "LOC")],
    [(565, 566, "PER")],
)
PASSAGES = [CURIE, NESTED, LONG]


def batching(worker):
    """The GPU's way of running, on the CPU."""
    batched = copy.copy(worker)
    batched.batch_tokens = 10_000
    return batched


def assert_same_candidates(actual, expected, tolerance):
    for own, wanted in zip(actual, expected, strict=True):
        margins = {each[:3]: each.margin for each in own}
        sure = {each[:3]: each.margin for each in wanted if each.margin > 0}
        assert {triple: margins[triple] for triple in sure} == pytest.approx(sure, abs=tolerance)


@torch.inference_mode()
def test_a_ragged_batch_matches_the_oracle(exact_model):
    scorer = exact_model.scorer
    outputs, logits = scorer.network([scorer.mark(each) for each in PASSAGES])
    for number, (expected_logits, expected_importance) in enumerate(Oracle("small")(PASSAGES)):
        own = outputs.pairs[:, 0] == number
        importance = outputs.sentence_importance[own, : expected_importance.shape[1]]
        torch.testing.assert_close(logits[own], expected_logits, atol=1e-3, rtol=0)
        torch.testing.assert_close(importance, expected_importance, atol=1e-4, rtol=0)


def test_facts_and_their_evidence(extractor):
    [candidates] = extractor.model.scorer.score([CURIE])
    evidence = {each[:3]: each.evidence for each in candidates if each.margin > 0}
    assert evidence[0, "P19", 1] == [0]
    assert evidence[0, "P570", 3][0] == 1
    assert all(each.evidence for each in candidates)


def test_pairs_scored_a_few_at_a_time_are_the_same(exact_model, monkeypatch):
    whole = exact_model.scorer.score([CURIE])
    monkeypatch.setattr("factmill.workers.scorer._PAIRS_AT_ONCE", {"cpu": 10})
    assert_same_candidates(exact_model.scorer.score([CURIE]), whole, 1e-4)


def test_batches_change_nothing_but_rounding(exact_model):
    empty = Passage(words=[], sentence_starts=[])
    nameless = passage("it is so .")
    passages = [CURIE, empty, nameless, NESTED]
    scorer, tagger = exact_model.scorer, exact_model.tagger
    assert_same_candidates(batching(scorer).score(passages), scorer.score(passages), 1e-3)
    assert batching(tagger).find_entities(passages) == tagger.find_entities(passages)


def test_on_a_cpu_neighbours_change_no_bit(extractor):
    scorer = extractor.model.scorer
    assert scorer.score([LONG, CURIE, NESTED])[1] == scorer.score([CURIE])[0]


def test_the_tuned_precision_stays_near_full_precision(extractor, exact_model):
    assert_same_candidates(
        extractor.model.scorer.score(PASSAGES), exact_model.scorer.score(PASSAGES), 0.8
    )


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_agrees_with_the_cpu(exact_model):
    model = Model.load("small", device="cuda")
    assert_same_candidates(model.scorer.score(PASSAGES), exact_model.scorer.score(PASSAGES), 0.8)
    assert model.tagger.find_entities([CURIE]) == exact_model.tagger.find_entities([CURIE])


def test_word_importance_is_a_share_of_one(extractor):
    weights = extractor.model.scorer.word_importance(CURIE, 0, 3)
    assert len(weights) == len(CURIE.words)
    assert 0.5 < weights[9:16].sum() <= weights.sum() < 1.001


def test_special_tokens_in_a_text_are_only_text(exact_model):
    spelt = dataclasses.replace(NESTED, words=["[SEP]", *NESTED.words[1:]])
    ids = exact_model.scorer.mark(spelt).tokens.ids.tolist()
    assert ids.count(exact_model.pieces.end) == 1


def test_running_out_of_memory_splits_the_batch():
    def run(batch):
        if len(batch) > 2 or "huge" in batch:
            raise torch.OutOfMemoryError
        return [item.upper() for item in batch]

    assert run_in_batches(run, "abcdefg", [3, 1, 2, 7, 5, 4, 6], 100) == list("ABCDEFG")
    with pytest.raises(torch.OutOfMemoryError):
        run_in_batches(run, ["a", "huge"], [1, 1], 100)
