"""A KB as one file: RDF, or a CSV of its facts."""

from pathlib import Path

import duckdb

from factmill.kb.cells import defuse_sql
from factmill.kb.engine import literal
from factmill.kb.rdf.syntaxes import SYNTAXES
from factmill.kb.rdf.writer import write_rdf
from factmill.kb.results import fresh_cursor, sql_errors
from factmill.kb.storage import FolderStorage
from factmill.schemas.errors import FactmillError

SUFFIXES = (*SYNTAXES, ".csv")
_BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads UTF-8 as the local code page.

_FACTS_WITH_EVIDENCE = """
    select fact_id, subject, relation, object, confidence, support, sentence, title, url, revision,
        subject_id, s.qid as subject_qid, relation_id, object_id, o.qid as object_qid,
        derived_by, reference_status, review
    from facts
    left join (select entity_id as subject_id, qid from entities) s using (subject_id)
    left join (select entity_id as object_id, qid from entities) o using (object_id)
    left join (
        select distinct on (fact_id) fact_id, doc_id, sentence from evidence
        order by fact_id, confidence desc, doc_id, rank
    ) using (fact_id)
    left join (select doc_id, title, url, revision from documents) using (doc_id)
    order by subject, subject_id, relation, object, fact_id
"""


def export(connection: duckdb.DuckDBPyConnection, path: Path) -> None:
    """Write the format that the name ends in. The file appears whole, or not at all."""
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix not in SUFFIXES:
        raise FactmillError(
            f"cannot tell the format of {path}: end it in {', '.join(SUFFIXES)}; .gz may follow"
        )
    if path.is_dir():
        raise FactmillError(f"cannot write {path}: it is a folder")
    path, compress = path.resolve(), name.endswith(".gz")
    with (
        FolderStorage(path.parent).create(path.name) as partial,
        sql_errors(),
        fresh_cursor(connection) as cursor,
    ):
        if suffix == ".csv":
            _write_csv(cursor, partial, compress)
        else:
            write_rdf(cursor, SYNTAXES[suffix], partial, compress)


def _write_csv(connection: duckdb.DuckDBPyConnection, path: Path, compress: bool) -> None:
    facts = connection.sql(_FACTS_WITH_EVIDENCE)
    headings = [_BYTE_ORDER_MARK + facts.columns[0], *facts.columns[1:]]
    cells = (
        f'{defuse_sql(name) if str(type) == "VARCHAR" else name} as "{heading}"'
        for name, type, heading in zip(facts.columns, facts.types, headings, strict=True)
    )
    connection.execute(
        f"copy (select {', '.join(cells)} from ({_FACTS_WITH_EVIDENCE})) to {literal(path)}"
        f" (format csv, compression {'gzip' if compress else 'none'})"
    )
