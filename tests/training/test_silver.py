import dataclasses

import numpy as np
import pytest
import torch

from factmill import FactmillError
from factmill.schemas.docred import parse_document
from factmill.schemas.passages import Passage
from factmill.training import losses
from factmill.workers.marking import mark
from factmill.workers.model import Model
from factmill.workers.pieces import WordPieces
from factmill.workers.silver import teach
from factmill.workers.silver_files import SilverSet, silver_row, write_silver
from tests.training import tiny

DOCUMENTS = [parse_document(each) for each in tiny.make_documents(20, seed=5)]


@pytest.fixture(scope="module")
def teacher(trained):
    return Model.load(trained, device="cpu", precision="float32")


def test_the_stored_form_keeps_documents_and_nearly_all_of_the_labels(teacher, tmp_path):
    taught = teach(teacher.scorer, [each.passage for each in DOCUMENTS])
    rows = [silver_row("", *pair) for pair in zip(DOCUMENTS, taught, strict=True)]
    write_silver(tmp_path / "a.parquet", rows[:11], teacher.config.architecture)
    write_silver(tmp_path / "b.parquet", rows[11:], teacher.config.architecture)
    stored = SilverSet(tmp_path)
    assert len(stored.summaries) == len(DOCUMENTS)
    for number, (document, exact) in enumerate(zip(DOCUMENTS, taught, strict=True)):
        read, silver = stored.read(number)
        assert read.passage == document.passage
        assert [label[:3] for label in read.labels] == [label[:3] for label in document.labels]
        np.testing.assert_allclose(silver.logits, exact.logits, atol=0.167)
        pair = torch.from_numpy(exact.importance), torch.from_numpy(silver.importance)
        assert losses.evidence_loss(*pair).max() < 5e-3


def test_a_batch_is_taught_like_its_documents_alone(teacher, monkeypatch):
    passages = [each.passage for each in DOCUMENTS[:3]]
    passages += [Passage(words=["It"], sentence_starts=[0])]
    passages += [dataclasses.replace(passages[0], entities=passages[0].entities[:2])]
    alone = teach(teacher.scorer, passages)
    monkeypatch.setattr(teacher.scorer, "batch_tokens", 1000)
    for single, batched in zip(alone, teach(teacher.scorer, passages), strict=True):
        np.testing.assert_allclose(batched.logits, single.logits, atol=1e-4)
        np.testing.assert_allclose(batched.importance, single.importance, atol=1e-5)
    assert [len(each.logits) for each in alone] == [6, 6, 6, 0, 2]


def test_a_student_with_the_same_tokens_gets_the_teachers_own_importance(teacher):
    passage = DOCUMENTS[0].passage
    marked = teacher.scorer.mark(passage)
    evidence = teach(teacher.scorer, [passage])[0].evidence_for(passage, marked)
    outputs, _ = teacher.scorer.network([marked])
    np.testing.assert_allclose(evidence.importance, outputs.token_importance, atol=1e-6)


def test_a_student_with_another_tokeniser_gets_it_by_word_and_marker(teacher, tmp_path):
    pieces = [word for word in tiny.WORDS if word != "joined"] + ["jo", "##in", "##ed"]
    tokenizer = tiny.write_encoder(tmp_path / "other", pieces) / "tokenizer.json"
    architecture, passage = teacher.config.architecture, DOCUMENTS[0].passage
    marked = mark(passage, WordPieces(tokenizer, architecture), architecture)
    (silver,) = teach(teacher.scorer, [passage])
    own = silver.evidence_for(passage, teacher.scorer.mark(passage))
    other = silver.evidence_for(passage, marked)
    np.testing.assert_allclose(other.importance, own.importance, atol=1e-6)
    split = marked.word_starts[passage.words.index("joined")]
    assert other.units.tolist() == sorted([*own.units, split, split])


def test_logits_are_matched_by_relation(teacher):
    (silver,) = teach(teacher.scorer, [DOCUMENTS[0].passage])
    np.testing.assert_array_equal(silver.logits_of(["employer"]), silver.logits[:, [0, 2]])
    with pytest.raises(FactmillError, match="does not know the relation P17"):
        silver.logits_of(["P17"])
