"""One generation, made ready to answer quickly."""

from collections.abc import Iterable, Mapping
from typing import Any

from duckdb import DuckDBPyConnection

from factmill.kb.engine import literal
from factmill.kb.knowledge_base import KnowledgeBase
from factmill.kb.results import fresh_cursor
from factmill.kb.storage import Storage

Row = dict[str, Any]

_PREPARATION = r"""
    create macro memory.folded(text) as
        trim(regexp_replace(lower(strip_accents(text)), '[^\pL\pM\pN+#&$]+', ' ', 'g'));
    create view memory.candidates as from kb.facts union all by name from kb.conflicts;
    create table memory.degrees as
        select entity_id, count(*) as facts
        from (select unnest([subject_id, object_id]) as entity_id from facts)
        group by entity_id;
    -- The best connected come first, so that a search can stop at its first few hits.
    create table memory.names as
        select ' ' || name || ' ' as name, entity_id
        from (
            select memory.folded(label) as name, entity_id from entities
            union select memory.folded(alias), entity_id from aliases
            union select lower(qid), entity_id from entities where qid is not null
        )
        left join memory.degrees using (entity_id)
        order by facts desc, name, entity_id;
"""


class Snapshot:
    def __init__(self, storage: Storage) -> None:
        self.kb = KnowledgeBase(storage)
        self.kb.connection.execute(_PREPARATION)

    def rows(self, query: str, params: Mapping[str, object] | None = None) -> list[Row]:
        """May be called from any thread."""
        with fresh_cursor(self.kb.connection) as cursor:
            return fetch_rows(cursor, query, params)


def fetch_rows(connection: DuckDBPyConnection, query: str, params: object) -> list[Row]:
    rows = connection.execute(query, params).fetchall()
    columns = [column[0] for column in connection.description]
    return [dict(zip(columns, row, strict=True)) for row in rows]


def one_of(column: str, values: Iterable[str]) -> str:
    """As a join, which DuckDB runs several times faster than a plain `in` list of strings."""
    return f"{column} in (select unnest([{', '.join(map(literal, values))}]::varchar[]))"
