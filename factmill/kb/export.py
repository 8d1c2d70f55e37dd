"""A KB as one file: RDF, or a CSV of its facts."""

from pathlib import Path

import duckdb

from factmill.kb.cells import defuse_sql
from factmill.kb.engine import literal
from factmill.kb.rdf.shape import Shape
from factmill.kb.rdf.syntaxes import SYNTAXES, Syntax
from factmill.kb.rdf.terms import LANGUAGE
from factmill.kb.results import sql_errors
from factmill.kb.storage import FolderStorage
from factmill.schemas.errors import FactmillError

SUFFIXES = (*SYNTAXES, ".csv")
_BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads UTF-8 as the local code page.

_FACTS_WITH_EVIDENCE = """
    select fact_id, subject, relation, object, confidence, support, sentence, title, url, revision,
        subject_id, s.qid as subject_qid, relation_id, object_id, o.qid as object_qid,
        derived_by, reference_status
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
    query, options = _csv(connection) if suffix == ".csv" else _rdf(connection, SYNTAXES[suffix])
    compression = "gzip" if name.endswith(".gz") else "none"
    path = path.resolve()
    with FolderStorage(path.parent).create(path.name) as partial, sql_errors():
        options = f"format csv, compression {compression}, {options}"
        connection.execute(f"copy ({query}) to {literal(partial)} ({options})")


def _rdf(connection: duckdb.DuckDBPyConnection, syntax: Syntax) -> tuple[str, str]:
    """A CSV file of one column, with no quoting, is any text."""
    [(language,)] = connection.execute(LANGUAGE).fetchall()
    options = f"header false, quote '', escape '', new_line {literal(syntax.between_nodes)}"
    if syntax.header:
        options += f", prefix {literal(syntax.header)}, suffix {literal(syntax.footer)}"
    return Shape(syntax, language).query(), options


def _csv(connection: duckdb.DuckDBPyConnection) -> tuple[str, str]:
    facts = connection.sql(_FACTS_WITH_EVIDENCE)
    headings = [_BYTE_ORDER_MARK + facts.columns[0], *facts.columns[1:]]
    cells = (
        f'{defuse_sql(name) if str(type) == "VARCHAR" else name} as "{heading}"'
        for name, type, heading in zip(facts.columns, facts.types, headings, strict=True)
    )
    return f"select {', '.join(cells)} from ({_FACTS_WITH_EVIDENCE})", "header true"
