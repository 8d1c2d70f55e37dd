"""A tiny random encoder, and made-up documents that it can learn in seconds."""

import json
import random

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

PEOPLE = ["Ann", "Bob", "Cy", "Dee", "Eve", "Flo"]
PLACES = ["Rome", "Oslo", "Lima", "Kyiv"]
FIRMS = ["Acme", "Zeta", "Orbis"]
PHRASES = {"born": (["was", "born", "in"], PLACES, "LOC"), "employer": (["joined"], FIRMS, "ORG")}
WORDS = [*PEOPLE, *PLACES, *FIRMS, "was", "born", "in", "joined", "It", "rained", ".", "*"]
WIDTH = 32


def write_encoder(folder, pieces=WORDS):
    folder.mkdir()
    vocabulary = {piece: i for i, piece in enumerate(["[UNK]", "[CLS]", "[SEP]", *pieces])}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "vocab_size": len(vocabulary),
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "max_position_embeddings": 64,
        "type_vocab_size": 2,
        "layer_norm_eps": 1e-12,
    }
    (folder / "config.json").write_text(json.dumps(config))

    torch.manual_seed(0)
    tables = {"word": len(vocabulary), "position": 64, "token_type": 2}
    tensors = {
        f"embeddings.{name}_embeddings.weight": 0.1 * torch.randn(rows, WIDTH)
        for name, rows in tables.items()
    }
    layer = "encoder.layer.0."
    linears = [f"{layer}attention.self.{part}" for part in ("query", "key", "value")]
    linears += [f"{layer}{part}.dense" for part in ("attention.output", "intermediate", "output")]
    for name in linears:
        tensors |= torch.nn.Linear(WIDTH, WIDTH).state_dict(prefix=f"{name}.")
    for name in ("embeddings", f"{layer}attention.output", f"{layer}output"):
        tensors |= torch.nn.LayerNorm(WIDTH).state_dict(prefix=f"{name}.LayerNorm.")
    save_file(tensors, folder / "model.safetensors")
    return folder


def make_documents(count, seed):
    """In each, one person is born somewhere and joins a firm, in any order, on a rainy day."""
    choose = random.Random(seed)
    documents = []
    for number in range(count):
        person = choose.choice(PEOPLE)
        sentences, entities, labels = [], [[]], []
        for at, relation in enumerate(choose.sample([*PHRASES, None, None], 4)):
            if relation is None:
                sentences.append(["It", "rained", "."])
                continue
            phrase, names, kind = PHRASES[relation]
            words = [person, *phrase, choose.choice(names), "."]
            sentences.append(words)
            entities[0].append(mention(words, at, 0, "PER"))
            entities.append([mention(words, at, len(words) - 2, kind)])
            labels.append({"h": 0, "t": len(entities) - 1, "r": relation, "evidence": [at]})
        documents.append(
            {
                "title": f"{seed}-{number}",
                "sents": sentences,
                "vertexSet": entities,
                "labels": labels,
            }
        )
    return documents


def mention(words, sentence, word, kind):
    return {"name": words[word], "sent_id": sentence, "pos": [word, word + 1], "type": kind}


def write_json(path, content):
    path.write_text(json.dumps(content))
    return path


RECIPE = """
[model]
encoder = {encoder}
head_width = 16
group_size = 4
pooled_layers = 1

[inputs]
train = "made-up documents"
dev = "more of them"

[defaults]
data = {{ train = 1 }}
epochs = 3
lora_rank = 4
encoder_rate = 1e-2
head_rate = 3e-2

[stages.relations]
task = "relations"
evidence_weight = 1

[stages.tagger]
task = "tagger"
"""
