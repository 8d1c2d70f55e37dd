"""Release 0.1.0's models against outputs that plain fp32 transformers gave for their weights."""

from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file

from factmill.schemas.passages import WordMention
from factmill.workers.model import Model
from factmill.workers.tagger_network import shape_words

LONG_DOCUMENT = 389
RELEASED = Path(__file__).parent / "released"


def part_of(tensor_name):
    return "encoder." if tensor_name.startswith(("layer.", "token_type")) else "head."


@pytest.fixture(scope="module", params=["small", "base"])
def model_and_expected(request, shared, tmp_path_factory):
    source, folder = shared / "models" / request.param, tmp_path_factory.mktemp(request.param)
    for name in ("relations.safetensors", "tagger.safetensors"):
        tensors = load_file(source / name)
        save_file({part_of(key) + key: tensors[key] for key in tensors}, folder / name)
    (folder / "config.json").symlink_to(RELEASED / f"{request.param}.json")
    model = Model.load(folder, device="cpu", precision="float32")
    return model, load_file(source / "expected.safetensors")


@pytest.mark.parametrize("number", [2, LONG_DOCUMENT])
@torch.inference_mode()
def test_margins_match(model_and_expected, dev_documents, number):
    model, expected = model_and_expected
    marked = model.scorer.mark(dev_documents[number].passage)
    assert marked.tokens.ids.tolist() == expected[f"{number}.relations.input_ids"].tolist()
    assert marked.tokens.types.tolist() == expected[f"{number}.relations.token_type_ids"].tolist()

    outputs, logits = model.scorer.network([marked])
    assert outputs.pairs[:, 1:].tolist() == expected[f"{number}.relations.pairs"].tolist()
    margins = expected[f"{number}.relations.margins"].float()
    torch.testing.assert_close(logits[:, 1:] - logits[:, :1], margins, atol=0.02, rtol=0)


@pytest.mark.parametrize("number", [2, LONG_DOCUMENT])
@torch.inference_mode()
def test_tags_and_coreference_match(model_and_expected, dev_documents, number):
    model, expected = model_and_expected
    words = dev_documents[number].passage.words
    shaped = shape_words(words, model.pieces)
    assert shaped.tokens.ids.tolist() == expected[f"{number}.tagger.input_ids"].tolist()
    assert shaped.tokens.types.tolist() == expected[f"{number}.tagger.token_type_ids"].tolist()

    vectors, tags = model.tagger.network([shaped])
    spans = [WordMention(*span, "") for span in expected[f"{number}.tagger.spans"].tolist()]
    same_entity = model.tagger.network.coreference_logits(vectors, [words], [spans])
    for name, actual in {"tag_logits": tags, "coreference_logits": same_entity}.items():
        wanted = expected[f"{number}.tagger.{name}"].float()
        torch.testing.assert_close(actual[0], wanted, atol=0.02, rtol=0)
