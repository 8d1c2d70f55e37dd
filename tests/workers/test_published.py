import os

import pytest
import torch
from safetensors.torch import load_file

from factmill import Extractor, FactmillError
from factmill.cli.main import main
from factmill.schemas.docred_files import stream_documents
from factmill.workers.model import Model


@pytest.fixture
def case(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "factmill.workers.published.cached_assets_path", lambda *_: tmp_path / "cache"
    )
    return shared / "cases/dreeam-checkpoint"


@pytest.mark.parametrize("converted", [False, True])
@torch.inference_mode()
def test_matches_the_published_code(case, tmp_path, converted):
    folder = tmp_path / "model" if converted else case
    if converted:
        arguments = [case / "best.ckpt", "--encoder", case / "encoder", "--out", folder]
        assert main(["convert", *map(str, arguments)]) == 0
    scorer = Model.load(folder, device="cpu", precision="float32").scorer
    expected = load_file(case / "expected.safetensors")
    marked = [scorer.mark(each.passage) for each in stream_documents(case / "documents.json")]

    outputs, logits = scorer.network(marked)
    for number, passage in enumerate(marked):
        own = outputs.pairs[:, 0] == number
        assert passage.tokens.ids.tolist() == expected[f"{number}.input_ids"].tolist()
        order = [
            outputs.pairs[own, 1:].tolist().index(pair)
            for pair in expected[f"{number}.pairs"].tolist()
        ]
        importance = outputs.sentence_importance[own, : passage.sentence_tokens.shape[1]]
        for name, actual in {"logits": logits[own], "sentence_importance": importance}.items():
            torch.testing.assert_close(
                actual[order], expected[f"{number}.{name}"], atol=1e-4, rtol=0
            )


def test_reads_raw_text_with_the_default_tagger(case):
    extraction = Extractor.load(case, device="cpu")("Grieg was born in Bergen.", min_confidence=0)
    assert [mention.text for mention in extraction.mentions] == ["Grieg", "Bergen"]
    assert len(extraction.facts) <= 2 * 4


def test_pickled_code_does_not_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    torch.save({"bilinear.weight": Trap()}, tmp_path / "best.ckpt")
    arguments = [tmp_path / "best.ckpt", "--encoder", tmp_path, "--out", tmp_path / "out"]
    assert main(["convert", *map(str, arguments)]) == 1
    assert not (tmp_path / "sprung").exists()


def test_a_checkpoint_without_its_encoder_says_what_to_do(tmp_path):
    torch.save({}, tmp_path / "best.ckpt")
    with pytest.raises(FactmillError, match="factmill convert"):
        Model.load(tmp_path)
