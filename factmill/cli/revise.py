"""`factmill review export` and `factmill review import`"""

import argparse
import json
import sys
from collections.abc import Mapping
from typing import Any

import factmill
from factmill.cli.controls import printable

_MOST_WARNINGS = 10


def add_actions(actions: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "write proposed relations as BRAT files, for people to revise"
    export = actions.add_parser("export", help=summary, description=summary)
    export.set_defaults(act=_export)
    add = export.add_argument
    add("source", metavar="KB|DATA", help="a KB, or documents in DocRED's layout")
    add("--out", required=True, metavar="DIR", help="a new folder")
    add("--limit", type=int, metavar="N", help="only N documents")
    add("--cross-sentence", action="store_true", help="first those richest in such relations")
    add("--min-confidence", type=float, metavar="P", help="default: the KB's or the model's")
    add("--model", metavar="NAME|DIR", help="for DATA: propose these relations, not its labels")
    add("--relations", metavar="NAME|FILE", help="for DATA: the relation set of its labels")

    summary = "read revised BRAT files into training data, and count the edits"
    back = actions.add_parser("import", help=summary, description=summary)
    back.set_defaults(act=_import)
    back.add_argument("folder", metavar="DIR", help="a folder that `review export` wrote")
    back.add_argument("--out", required=True, metavar="FILE", help="such as train.json")
    back.add_argument("--dev", metavar="FILE", help="write every fifth document here instead")
    add_json_option(back)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")


def print_report(report: Mapping[str, Any], *, as_json: bool = False) -> None:
    if as_json:
        print(json.dumps(report))
        return
    warnings = report["warnings"]
    for warning in warnings[:_MOST_WARNINGS]:
        print(f"factmill: {printable(warning)}", file=sys.stderr)
    if len(warnings) > _MOST_WARNINGS:
        print(f"factmill: and {len(warnings) - _MOST_WARNINGS:,} more warnings", file=sys.stderr)
    for name, value in report.items():
        if name != "warnings":
            count = len(value) if isinstance(value, list) else value
            print(f"{name.replace('_', ' '):{max(map(len, report))}} {count:9,}")


def _export(arguments: argparse.Namespace) -> None:
    options = {name: value for name, value in vars(arguments).items() if name not in ("run", "act")}
    print_report(vars(factmill.review_export(**options)))


def _import(arguments: argparse.Namespace) -> None:
    report = factmill.review_import(arguments.folder, arguments.out, dev=arguments.dev)
    print_report(vars(report), as_json=arguments.json)
