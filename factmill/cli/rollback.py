import argparse

import factmill


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kb", metavar="KB")


def run(arguments: argparse.Namespace) -> None:
    generation = factmill.rollback(arguments.kb)
    facts = generation.counts["facts"]
    print(f"{arguments.kb} is back at generation {generation.number}, with {facts:,} facts.")
