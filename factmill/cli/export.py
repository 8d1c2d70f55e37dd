"""`factmill export`"""

import argparse

from factmill.kb import knowledge_base


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kb", metavar="KB", help="a KB's folder or s3:// URL")
    parser.add_argument(
        "--out",
        required=True,
        metavar="FILE",
        help="FILE.nt, .ttl, .jsonld or .csv; add .gz to compress it",
    )


def run(arguments: argparse.Namespace) -> None:
    with knowledge_base.open(arguments.kb) as kb:
        kb.export(arguments.out)
