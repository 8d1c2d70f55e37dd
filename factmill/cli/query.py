"""`factmill query`"""

import argparse
import sys
import threading

from factmill.cli.output import FORMATS, print_rows
from factmill.kb import knowledge_base
from factmill.kb.results import Result, run_sql

_PATIENCE_SECONDS = 3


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
        result = _run_sparql(kb, query) if arguments.sparql else run_sql(kb.connection, query)
        print_rows(*result, arguments.format)


def _run_sparql(kb: knowledge_base.KnowledgeBase, query: str) -> Result:
    from factmill.kb.rdf import sparql

    sparql.check(query)
    note = "Loading the triples, which later queries on this generation will reuse.\n"
    if_slow = threading.Timer(_PATIENCE_SECONDS, sys.stderr.write, [note])
    if_slow.start()
    try:
        kb.sparql("ask {}")
    finally:
        if_slow.cancel()
    return sparql.as_result(kb.sparql(query))
