import argparse

import factmill
from factmill.cli.job_options import add_job_options, keywords
from factmill.cli.summary import run_and_summarise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Settings that are not given stay as the KB has them."
    parser.add_argument("kb", metavar="KB")
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="a file, folder, glob or URL")
    parser.add_argument(
        "--prune", action="store_true", help="the input is the whole corpus: remove what it lacks"
    )
    parser.add_argument("--dry-run", action="store_true", help="only say what would be done")
    add_job_options(parser)


def run(arguments: argparse.Namespace) -> None:
    given = keywords(arguments)
    run_and_summarise(lambda: factmill.update(**given), arguments.kb, dry_run=arguments.dry_run)
