"""What length costs: F1 of documents joined into long ones, and time and memory.

python -m benchmarks.long_documents f1|growth DOCRED_FILE [--model base]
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
SHORT, LONG = 50, 500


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


def report_f1(name: str, documents: Sequence[LabelledDocument]) -> None:
    torch.set_num_threads(1)
    model = Model.load(name)
    alone = f1(model, documents, 1, "")
    print(f"one by one: F1 {alone:.1f}")
    for how, separator in {"as paragraphs": "\n", "as one paragraph": " "}.items():
        joined = f1(model, documents, JOINED, separator)
        print(f"{JOINED} joined {how}: F1 {joined:.1f}, {joined / alone:.1%} kept", flush=True)


def report_growth(name: str, documents: Sequence[LabelledDocument]) -> None:
    for count in (SHORT, LONG):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "long.txt")
            file.write_text("\n\n".join(map(text_of, documents[:count])), "utf-8")
            run = run_factmill("build", file, "--out", Path(folder, "kb"), "--model", name)
            print(f"{run.output}one file of {file.stat().st_size:,} bytes: {run}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["f1", "growth"])
    parser.add_argument("data")
    parser.add_argument("--model", default="base")
    arguments = parser.parse_args()
    documents = load_documents(arguments.data)
    {"f1": report_f1, "growth": report_growth}[arguments.what](arguments.model, documents)


if __name__ == "__main__":
    main()
