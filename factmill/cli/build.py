import argparse

import factmill
from factmill.cli.job_options import add_job_options, keywords
from factmill.cli.summary import run_and_summarise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, folder, glob or URL")
    parser.add_argument("--out", required=True, metavar="KB", help="a new folder, or an s3:// URL")
    add_job_options(parser)


def run(arguments: argparse.Namespace) -> None:
    run_and_summarise(lambda: factmill.build(**keywords(arguments)), arguments.out)
