"""`factmill query`"""

import argparse
import sys

from factmill.cli.output import FORMATS, print_rows
from factmill.kb import knowledge_base
from factmill.kb.results import run_sql


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kb", metavar="KB", help="a KB's folder or s3:// URL")
    parser.add_argument("query", metavar="QUERY", help="the query, or - for standard input")
    parser.add_argument("--sparql", action="store_true", help="QUERY is SPARQL, not SQL")
    parser.add_argument("--format", choices=FORMATS, default="table", help="default: table")


def run(arguments: argparse.Namespace) -> None:
    query = arguments.query
    if query == "-":
        query = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    with knowledge_base.open(arguments.kb) as kb:
        if arguments.sparql:
            from factmill.kb.rdf.sparql import as_result

            columns, rows = as_result(kb.sparql(query))
        else:
            columns, rows = run_sql(kb.connection, query)
        print_rows(columns, rows, arguments.format)
