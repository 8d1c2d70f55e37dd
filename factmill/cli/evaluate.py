import argparse
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import factmill
from factmill.pipeline.progress import Progress

_FIGURES = {
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "best_f1": "F1 at the best threshold",
    "precision_by_name": "precision by name",
    "recall_by_name": "recall by name",
    "f1_by_name": "F1 by name",
    "best_f1_by_name": "F1 by name at the best threshold",
    "mention_f1": "mention F1",
    "cluster_f1": "cluster F1",
    "ign_f1": "Ign F1",
    "evi_f1": "Evi F1",
    "pos_evi_f1": "PosEvi F1",
    "macro_f1": "macro F1",
    "intra_f1": "intra-sentence F1",
    "inter_f1": "inter-sentence F1",
    "calibration_error": "calibration error",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", metavar="DATA", help="labelled documents in DocRED's layout")
    add("--model", metavar="NAME|DIR", help="base (default), small, or a model's folder")
    add("--predictions", metavar="FILE", help="score this file, and run no model")
    add("--end-to-end", action="store_true", help="find the entities too")
    add("--fusion", action="store_true", help="score each triple again on its evidence alone")
    add("--train", metavar="FILE", help="the training set, whose facts Ign F1 ignores")
    add("--threshold", type=float, metavar="MARGIN", help="default: the model's")
    add("--limit", type=int, metavar="N", help="only the first N documents")
    add("--result", metavar="FILE", help="write the triples as DocRED's result.json")
    add("--plots", metavar="DIR", help="draw precision against recall, and the calibration")
    add("--device", choices=["auto", "cpu", "cuda"], default="auto")
    add("--precision", choices=["auto", "int8", "bfloat16", "float32"], default="auto")
    add("--by-relation", action="store_true", help="print a row for each relation")
    add("--json", action="store_true", help="print every figure as one JSON object")


def run(arguments: argparse.Namespace) -> None:
    options = {name: value for name, value in vars(arguments).items() if name != "run"}
    as_json, by_relation = options.pop("json"), options.pop("by_relation")
    report = factmill.evaluate(**options, meter=_meter)
    if as_json:
        print(json.dumps(report))
    elif "f1" not in report:
        print(f"Wrote the triples of {report['documents']:,} documents to {arguments.result}")
    else:
        _print_figures(report)
        _print_groups("sentence distance", report["by_distance"])
        if by_relation:
            _print_groups("relation", report["by_relation"])


@contextmanager
def _meter(documents: int) -> Iterator[Callable[[], None]]:
    with Progress(shown=True).stage("scoring", unit="documents", total_work=documents) as advance:
        yield lambda: advance(1, 1)


def _print_figures(report: dict[str, Any]) -> None:
    rule = "end to end, strict" if "f1_by_name" in report else "given entities"
    threshold = "" if report["threshold"] is None else f", threshold {report['threshold']:.2f}"
    print(f"{report['documents']:,} documents, {rule}{threshold}\n")
    width = max(map(len, _FIGURES.values()))
    for key, name in _FIGURES.items():
        if report.get(key) is not None:
            best = report.get(key.replace("best_f1", "best_threshold")) if "best" in key else None
            print(
                f"{name:{width}} {report[key]:6.2f}" + ("" if best is None else f"  ({best:.2f})")
            )


def _print_groups(title: str, groups: dict[str, dict[str, float]]) -> None:
    from factmill.cli.table import table_lines

    keys = "true", "precision", "recall", "f1"
    rows = [[name, *(scores[key] for key in keys)] for name, scores in groups.items()]
    print()
    sys.stdout.writelines(table_lines([title, "true triples", "precision", "recall", "F1"], rows))
