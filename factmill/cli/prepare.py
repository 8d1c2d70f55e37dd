import argparse

import factmill
from factmill.cli.job_options import add_reading_options, keywords
from factmill.cli.summary import print_skipped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="anything that build reads")
    add("--out", required=True, metavar="FILE", help="such as leads.jsonl.zst")
    add("--model", metavar="NAME|DIR", help="whose language and tokeniser to cut by")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    report = factmill.prepare(**keywords(arguments))
    print(f"Wrote {report.documents:,} documents to {arguments.out}")
    print_skipped(report.skipped)
