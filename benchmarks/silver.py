"""How much the stored form of silver labels changes a student's losses, and how large it is.

python -m benchmarks.silver DOCUMENTS [--teacher base] [--student small] [--count 100]
"""

import argparse
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from factmill.training.datasets import Sample
from factmill.training.files import load_documents
from factmill.training.recipe import Stage
from factmill.training.relation_objective import RelationExample, RelationObjective
from factmill.workers.model import Model
from factmill.workers.silver import teach
from factmill.workers.silver_files import SilverSet, silver_row, write_silver

STAGE = Stage(
    task="relations",
    data={"silver": 1},
    soft_labels=True,
    evidence_weight=0,
    silver_evidence_weight=1,
    distillation_weight=1,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", help="in DocRED's layout")
    parser.add_argument("--teacher", default="base")
    parser.add_argument("--student", default="small")
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    documents = load_documents(arguments.documents)[: arguments.count]
    teacher, student = Model.load(arguments.teacher), Model.load(arguments.student)

    exact = teach(teacher.scorer, [document.passage for document in documents])
    with TemporaryDirectory() as folder:
        path = Path(folder, "part.parquet")
        rows = [silver_row("", *pair) for pair in zip(documents, exact, strict=True)]
        write_silver(path, rows, teacher.config.architecture)
        silver = SilverSet(path.parent)
        stored = [silver.read(number)[1] for number in range(len(documents))]
        size = path.stat().st_size
    dense = sum(2 * each.importance.nbytes for each in exact)
    print(
        f"KB a document: {size / len(rows) / 1e3:.1f} stored, {dense / len(rows) / 1e3:.0f} dense"
    )

    objective = RelationObjective(student.scorer.network, STAGE)
    totals = []
    for labels in (exact, stored):
        total: Counter[str] = Counter()
        for document, own in zip(documents, labels, strict=True):
            sample = Sample(document, own, incomplete=False)
            example = RelationExample.of(sample, student.pieces, student.config.architecture, STAGE)
            with torch.no_grad():
                total.update({name: loss.item() for name, loss in objective([example]).items()})
        totals.append(total)
    for name, loss in totals[0].items():
        print(
            f"{name} loss: {loss / len(rows):.4f} exact, {totals[1][name] / loss - 1:+.2%} stored"
        )


if __name__ == "__main__":
    main()
