"""SPARQL, over an Oxigraph store that is derived once for each generation."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

import duckdb
from pyoxigraph import (
    Literal,
    QueryBoolean,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Store,
)

from factmill.kb.derived_files import deriving
from factmill.kb.rdf.vocabulary import PREFIXES
from factmill.kb.results import Result
from factmill.schemas.errors import FactmillError

Answer = QuerySolutions | QueryBoolean | QueryTriples

_SERVICE = re.compile("(servic)e", re.IGNORECASE)
_SERVICE_CLAUSE = re.compile(r"(?<![\w?$:])service\s*(#.*\s*)?(silent\s*)?[<?$\w]\S*\s*{", re.I)
_LONGEST_HINT = 100
_FROM_XSD: dict[str, Callable[[str], object]] = {
    f"{PREFIXES['xsd']}integer": int,
    f"{PREFIXES['xsd']}decimal": float,
    f"{PREFIXES['xsd']}double": float,
    f"{PREFIXES['xsd']}float": float,
    f"{PREFIXES['xsd']}boolean": lambda value: value in ("true", "1"),
}


def open_store(connection: duckdb.DuckDBPyConnection, folder: Path, key: str) -> Store:
    """The store of the generation with this key, which takes the place of any other in `folder`."""
    path = folder / key
    if not path.is_dir():
        with deriving(folder) as scratch:
            if not path.is_dir():
                _load(connection, scratch / "stores" / key, scratch / "kb.nt")
                shutil.rmtree(folder, ignore_errors=True)
                (scratch / "stores").replace(folder)
    return Store.read_only(str(path))


def check(query: str) -> None:
    """Refuse a query that is malformed, or that would have Oxigraph call another server."""
    # Only the parser knows where "service" is a keyword: there, and only there, it minds a typo.
    try:
        Store().query(_SERVICE.sub(r"\1q", query), prefixes=PREFIXES)
    except SyntaxError as error:
        raise FactmillError(_explain(query, str(error))) from error
    except RuntimeError as error:  # An unknown function.
        raise FactmillError(f"SPARQL error: {error}") from error


def as_result(answer: Answer) -> Result:
    """Rows of plain values: IRIs and dates as strings, numbers as numbers."""
    if isinstance(answer, QueryBoolean):
        return Result(["ask"], iter([(bool(answer),)]))
    if isinstance(answer, QuerySolutions):
        columns = [variable.value for variable in answer.variables]
    else:
        columns = ["subject", "predicate", "object"]
    return Result(columns, (tuple(map(_plain, row)) for row in answer))


def _explain(query: str, complaint: str) -> str:
    """Oxigraph's own message lists every token that it would have taken, over many lines."""
    if _SERVICE_CLAUSE.search(query):
        return (
            "SERVICE is not supported, as queries stay on this machine: for labels, use rdfs:label"
        )
    if not re.search(r"\b(select|ask|construct|describe)", query, re.IGNORECASE):
        return "a SPARQL query is a SELECT, ASK, CONSTRUCT or DESCRIBE"
    where, _, expected = complaint.partition(": ")
    if "Prefix not found" in expected:
        used = set(re.findall(r"(?<![\w<\"/:-])(\w+):", query))
        declared = re.findall(r"prefix\s+(\w+):", query, re.IGNORECASE)
        unknown = ", ".join(sorted(used - {*declared, *PREFIXES}))
        return f"SPARQL {where}: unknown prefix {unknown}"
    if len(expected) > _LONGEST_HINT:
        return f"SPARQL syntax {where}"
    return f"SPARQL syntax {where}: {' '.join(expected.split())}"


def _load(connection: duckdb.DuckDBPyConnection, path: Path, triples: Path) -> None:
    from factmill.kb.export import export  # It brings Arrow, which later queries do without.

    export(connection, triples)
    path.mkdir(parents=True)
    store = Store(str(path))
    store.bulk_load(path=triples, format=RdfFormat.N_TRIPLES, lenient=True)
    store.flush()


def _plain(term: object) -> object:
    if isinstance(term, Literal):
        try:
            return _FROM_XSD.get(term.datatype.value, str)(term.value)
        except ValueError:  # RDF allows "many"^^xsd:integer.
            return term.value
    return getattr(term, "value", term and str(term))
