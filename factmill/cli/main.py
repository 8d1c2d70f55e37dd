"""The `factmill` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from factmill import FactmillError, __version__
from factmill.cli.controls import printable

COMMANDS = {
    "build": "turn dumps or text into a knowledge base (KB)",
    "update": "bring a KB up to date, running the models only on what changed",
    "rollback": "undo a KB's last update",
    "status": "show a KB's size, settings and generations",
    "query": "ask a KB in SQL or SPARQL",
    "export": "write a KB as RDF or CSV",
    "explore": "browse, query and review a KB in a local web page",
    "review": "accept or reject facts, measure precision, or revise proposals in BRAT",
    "extract": "print the facts in one text",
    "evaluate": "score a model, or any system's predictions, on labelled documents",
    "train": "train a model by a recipe",
    "label": "write a teacher's silver labels for a corpus, to train a student on",
    "prepare": "cut texts into words, to train or label on a machine that has only torch",
    "project": "carry a data set's labels to another language, through a machine translator",
    "convert": "turn a checkpoint of the published DREEAM code into a model",
}
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parse(sys.argv[1:] if argv is None else argv)
    try:
        return arguments.run(arguments) or 0
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Keep Python from flushing to it at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (FactmillError, OSError) as error:
        print(f"factmill: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("factmill: interrupted", file=sys.stderr)
        return INTERRUPTED


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="factmill", description="Turn text into a knowledge base with evidence."
    )
    parser.add_argument("--version", action="version", version=f"factmill {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name in argv[:1]:  # The other commands' imports would only slow this one down.
            command = importlib.import_module(f"factmill.cli.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    arguments, stray = parser.parse_known_args(argv or ["--help"])
    # argparse stops taking inputs at the first option, as in `update KB --prune INPUT`.
    if "inputs" in arguments and not any(word.startswith("-") for word in stray):
        arguments.inputs = [*arguments.inputs, *stray]
    elif stray:
        parser.error(f"unrecognized arguments: {' '.join(stray)}")
    return arguments
