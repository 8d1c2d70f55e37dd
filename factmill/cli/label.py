import argparse

import factmill
from factmill.cli.job_options import add_job_options, keywords
from factmill.cli.summary import print_skipped

_ONLY_FOR_A_KB = ("min_confidence", "fusion", "aliases")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="anything that build reads")
    parser.add_argument(
        "--out", required=True, metavar="DIR", help="a new folder, or one to add to"
    )
    add_job_options(parser)


def run(arguments: argparse.Namespace) -> None:
    options = keywords(arguments)
    if unused := [name for name in _ONLY_FOR_A_KB if name in options]:
        raise factmill.FactmillError(f"label has no use for --{unused[0].replace('_', '-')}")
    report = factmill.label(**options)
    print(f"Texts: {report.labelled:,} labelled, {report.earlier:,} labelled before")
    print_skipped(report.skipped)
    print(f"Size: {report.size / 1e6:,.1f} MB in {arguments.out}")
    print(f"Time: {report.seconds:,.1f} s, {report.labelled / report.seconds:,.1f} documents/s")
