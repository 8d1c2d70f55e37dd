import argparse
import json

import factmill
from factmill.cli.controls import printable
from factmill.cli.output import print_rows

_INPUTS_SHOWN = 3
_TEMPLATES_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kb", metavar="KB")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> None:
    status = factmill.status(arguments.kb)
    if arguments.json:
        print(json.dumps(status, indent=2))
        return
    generations, inputs = status.pop("generations"), status["inputs"]
    more = len(inputs) - _INPUTS_SHOWN
    templates = list(status["unknown_templates"].items())[:_TEMPLATES_SHOWN]
    status |= {
        "inputs": ", ".join(inputs[:_INPUTS_SHOWN]) + (f" and {more:,} more" if more > 0 else ""),
        "unknown_templates": ", ".join(f"{name} ({uses:,})" for name, uses in templates) or "none",
    }
    for name, value in status.items():
        print(f"{name.replace('_', ' '):18} {_shown(value)}")
    print()
    print_rows(list(generations[0]), [list(each.values()) for each in generations], "table")


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "the model's own"
    return f"{value:,}" if isinstance(value, int) else printable(str(value))
