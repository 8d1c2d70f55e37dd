"""Running a query that a person typed: rows as they come, and errors in one line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import duckdb

from factmill.schemas.errors import FactmillError

_ROWS_PER_FETCH = 2048
_SPARQL_PATTERN = re.compile(r"{[^}]*\?\w")


class Result(NamedTuple):
    columns: Sequence[str]
    rows: Iterator[tuple[Any, ...]]


def run_sql(connection: duckdb.DuckDBPyConnection, query: str) -> Result:
    """The result of the last statement in `query`."""
    with sql_errors():
        try:
            statements = connection.extract_statements(query)
        except duckdb.ParserException:
            if _SPARQL_PATTERN.search(query):
                raise FactmillError("this looks like SPARQL, not SQL: add --sparql") from None
            raise
        if not statements:
            raise FactmillError("the query is empty")
        connection.execute(query)
    return Result([column[0] for column in connection.description], _rows(connection))


def fresh_cursor(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """A connection to the same tables, with temporary tables and a transaction of its own."""
    cursor = connection.cursor()
    cursor.execute("use kb")
    return cursor


@contextmanager
def sql_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        # What follows the cause and the hints is the query again, with a caret beneath it.
        cause = str(error).partition("\nLINE ")[0]
        raise FactmillError(" ".join(cause.split())) from error


def _rows(connection: duckdb.DuckDBPyConnection) -> Iterator[tuple[Any, ...]]:
    with sql_errors():
        while batch := connection.fetchmany(_ROWS_PER_FETCH):
            yield from batch
