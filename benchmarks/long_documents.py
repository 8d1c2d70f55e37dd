"""What length costs: F1 of documents joined into long ones, and time and memory.

python -m benchmarks.long_documents DOCRED_FILE [--model base] [--documents 500]
"""

import argparse
import tempfile
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import torch

from benchmarks.processes import run_factmill
from factmill.schemas.docred import LabelledDocument
from factmill.schemas.documents import Content
from factmill.training.files import load_documents
from factmill.training.matching import match_by_name, true_triples
from factmill.workers.mention_stage import find_mentions
from factmill.workers.model import Model
from factmill.workers.score_stage import score_documents
from factmill.workers.segmenter import Document, Segmenter

JOINED = 5
SHORT, LONG = 20, 200


def text_of(document: LabelledDocument) -> str:
    return " ".join(" ".join(document.passage.words).split())


def outcomes(
    model: Model, segment: Segmenter, group: Sequence[LabelledDocument], separator: str
) -> Iterator[bool]:
    """Whether each accepted triple is right by name, once entities are cut back to one source."""
    texts = list(map(text_of, group))
    content = Content(text=separator.join(texts))
    document = Document(content, segment(content))
    [mentions] = find_mentions([document], model)
    [candidates] = score_documents([document], [mentions], model)
    threshold = model.config.predicted_entities.threshold

    ends = list(accumulate(len(text) + len(separator) for text in texts))
    for number, source in enumerate(group):
        names = defaultdict(list)
        for mention in mentions:
            if bisect_right(ends, mention.start) == number:
                names[mention.entity].append(mention.text)
        own = [
            each
            for each in candidates
            if each.margin >= threshold and each.subject in names and each.object in names
        ]
        by_entity = [names.get(entity, []) for entity in range(max(names, default=0) + 1)]
        yield from (match is not None for match in match_by_name(source, by_entity, own))


def f1(model: Model, documents: Sequence[LabelledDocument], size: int, separator: str) -> float:
    segment = Segmenter(model.config.language)
    groups = (documents[first : first + size] for first in range(0, len(documents), size))
    found = [right for group in groups for right in outcomes(model, segment, group, separator)]
    return 200 * sum(found) / (len(found) + sum(len(true_triples(each)) for each in documents))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data")
    parser.add_argument("--model", default="base")
    parser.add_argument("--documents", type=int, default=500)
    arguments = parser.parse_args()
    documents = load_documents(arguments.data)

    torch.set_num_threads(1)
    model, sample = Model.load(arguments.model), documents[: arguments.documents]
    alone = f1(model, sample, 1, "")
    print(f"one by one: F1 {alone:.1f}")
    for name, separator in {"as paragraphs": "\n", "as one paragraph": " "}.items():
        joined = f1(model, sample, JOINED, separator)
        print(f"{JOINED} joined {name}: F1 {joined:.1f}, {joined / alone:.1%} kept", flush=True)

    for count in (SHORT, LONG):
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "long.txt")).write_text(
                "\n\n".join(map(text_of, documents[:count])), "utf-8"
            )
            run = run_factmill(
                "build", file, "--out", Path(folder, "kb"), "--model", arguments.model
            )
            print(f"{count} documents in one file of {file.stat().st_size:,} bytes: {run}")


if __name__ == "__main__":
    main()
