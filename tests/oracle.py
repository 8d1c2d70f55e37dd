"""DREEAM written down plainly, equation by equation, on transformers' eager fp32 encoder.

It shares no code with the tuned path but the reading of the model's config. The benchmark runs it
as its baseline, since the published code works this way too.
"""

import torch
from safetensors.torch import load_file
from transformers import AutoModel, AutoTokenizer

from factmill.workers.model_folder import ModelFolder

LORA_TARGETS = {
    "query_key_value": [f"attention.self.{part}" for part in ("query", "key", "value")],
    "attention_output": ["attention.output.dense"],
    "intermediate": ["intermediate.dense"],
    "output": ["output.dense"],
}


class Oracle:
    def __init__(self, model, device="cpu"):
        folder = ModelFolder.find(model)
        self.architecture = architecture = folder.config.architecture
        self.device = device
        source = {
            "pretrained_model_name_or_path": architecture.encoder,
            "revision": architecture.revision,
        }
        self.tokenizer = AutoTokenizer.from_pretrained(**source)
        self.encoder = AutoModel.from_pretrained(**source, attn_implementation="eager")
        tensors = load_file(folder.path / "relations.safetensors")
        self.weights = {name: tensor.float().to(device) for name, tensor in tensors.items()}
        self.encoder.to(device).eval().requires_grad_(False)
        self._merge_adapters()

    def _merge_adapters(self):
        types = self.weights["encoder.token_type_embeddings"]
        self.encoder.embeddings.token_type_embeddings = torch.nn.Embedding.from_pretrained(types)
        for number, layer in enumerate(self.encoder.encoder.layer):
            for ours, theirs in LORA_TARGETS.items():
                a, b = (self.weights[f"encoder.layer.{number}.{ours}.lora_{x}"] for x in "AB")
                changes = (self.architecture.lora_scale * b @ a).chunk(len(theirs))
                for name, change in zip(theirs, changes, strict=True):
                    layer.get_submodule(name).weight += change

    def __call__(self, passages):
        """For each passage, logits [pairs, classes] and sentence importance [pairs, sentences]."""
        marked = [self._mark(passage) for passage in passages]
        hidden, attention = self._encode(marked)
        return [
            self._score_pairs(
                passage, starts, hidden[i, : len(ids)], attention[i, :, :, : len(ids)]
            )
            for i, (passage, (ids, _, starts)) in enumerate(zip(passages, marked, strict=True))
        ]

    def _mark(self, passage):
        mentions = [mention for entity in passage.entities for mention in entity]
        tokenizer, star = self.tokenizer, self.tokenizer.tokenize(" *")
        tokens, types, starts = [tokenizer.cls_token], [0], []
        for number, word in enumerate(passage.words):
            pieces = tokenizer.tokenize(" " + word) or [tokenizer.unk_token]
            if any(mention.start == number for mention in mentions):
                pieces = star + pieces
            if any(mention.end - 1 == number for mention in mentions):
                pieces = pieces + star
            around = [mention.type for mention in mentions if mention.start <= number < mention.end]
            token_type = 1 + self.architecture.entity_types.index(around[-1]) if around else 0
            starts.append(len(tokens))
            tokens += pieces
            types += [token_type] * len(pieces)
        starts.append(len(tokens))
        return tokenizer.convert_tokens_to_ids([*tokens, tokenizer.sep_token]), [*types, 0], starts

    def _encode(self, marked):
        def padded(rows):
            tensors = [torch.tensor(row, device=self.device) for row in rows]
            return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True)

        first = 0 if self.encoder.config.model_type == "bert" else 2
        lengths = [len(ids) for ids, _, _ in marked]
        output = self.encoder(
            input_ids=padded([ids for ids, _, _ in marked]),
            token_type_ids=padded([types for _, types, _ in marked]),
            position_ids=padded(
                [[first + i * min(n, 512) // n for i in range(n)] for n in lengths]
            ),
            attention_mask=padded([[1] * n for n in lengths]),
            output_hidden_states=True,
            output_attentions=True,
        )
        # Eq. 3.1
        return torch.stack(output.hidden_states[-3:]).mean(0), torch.stack(
            output.attentions[-3:]
        ).mean(0)

    def _score_pairs(self, passage, starts, hidden, attention):
        vectors, attentions = [], []
        for entity in passage.entities:
            markers = [starts[mention.start] for mention in entity]
            vectors.append(hidden[markers].logsumexp(0))  # Eq. 3.2
            attentions.append(attention[:, markers].mean(1))
        vectors, attentions = torch.stack(vectors), torch.stack(attentions)
        count = len(passage.entities)
        pairs = [(s, o) for s in range(count) for o in range(count) if s != o]
        subjects, objects = map(list, zip(*pairs, strict=True))

        q = (attentions[subjects] * attentions[objects]).sum(1)  # Eq. 3.3
        q = q / q.sum(1, keepdim=True)
        context = q @ hidden  # Eq. 3.4
        z_s = self._linear("head_extractor", torch.cat([vectors[subjects], context], 1)).tanh()
        z_o = self._linear("tail_extractor", torch.cat([vectors[objects], context], 1)).tanh()
        k = self.architecture.group_size
        products = z_s.view(len(pairs), -1, k, 1) * z_o.view(len(pairs), -1, 1, k)  # Eq. 3.7
        bounds = [starts[word] for word in passage.sentence_starts] + [starts[-1]]
        p = [q[:, bounds[i] : bounds[i + 1]].sum(1) for i in range(len(bounds) - 1)]  # Eq. 4.1
        return self._linear("bilinear", products.flatten(1)), torch.stack(p, 1)

    def _linear(self, name, inputs):
        return inputs @ self.weights[f"head.{name}.weight"].T + self.weights[f"head.{name}.bias"]
