"""A KB of any size without a model run: `python -m benchmarks.synthetic_kb FOLDER FACTS`."""

import sys
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from factmill.kb import engine
from factmill.kb.derive.tables import TABLES
from factmill.kb.manifest import MANIFEST_FILE, Generation, Manifest

# Ten facts a page, as in Wikipedia's leads. Cubing a uniform number makes a few entities hubs.
# Facts, evidence and mentions are shuffled, so that no scan can skip a part.
_FILL = """
    create macro unit(seed) as hash(seed) % 1000003 / 1000003;
    create macro word(seed) as upper(md5(seed::varchar)[1]) || md5(seed::varchar)[2:4 + seed % 5];
    create macro called(n) as word(n % 5003) || ' ' || word(n);
    create macro born(n) as (date '1800-01-01' + (n % 70000)::integer)::varchar;
    create macro said(page, n) as rpad(
        called(page) || ' is, or was, "known" for work done with ' || called(n), 139, ' and so on'
    ) || '.';
    insert into relations by name select 'P' || range as relation_id,
        'relation ' || range as relation, {facts} // 96 as facts from range(96);
    insert into documents by name select 'enwiki:' || range as doc_id, called(range) as title,
        1000000 + range as revision, 'enwiki' as wiki,
        list_aggregate([said(range, n) for n in range(5)], 'string_agg', ' ') as text,
        'https://en.wikipedia.org/wiki/' || replace(title, ' ', '_') as url
    from range({facts} // 10);
    insert into entities by name select 'page:enwiki:' || range as entity_id,
        called(range) as label, ['PER', 'ORG', 'LOC'][1 + range % 3] as type,
        if(range % 2, 'Q' || range, null) as qid,
        if(range < {facts} // 10, 'enwiki:' || range, null) as doc_id
    from range({facts} // 2);
    insert into entities by name select 'date:' || born(range) as entity_id, born(range) as label,
        'TIME' as type, born(range) as value, 'date' as value_type, 'day' as "precision"
    from range(least({facts} // 10, 70000));
    insert into aliases select lower(label), entity_id, 1, 1 from entities where value is null;
    create table stated as select md5(range::varchar)[:16] as fact_id, range // 10 as page,
        range % 5 as nth, (pow(unit(range), 3) * ({facts} // 2 - 1))::bigint as other,
        'page:enwiki:' || page as subject_id, range % 96 as relation,
        if(range % 10, 'page:enwiki:' || other, 'date:' || born(page)) as object_id,
        if(range % 10, called(other), born(page)) as object, 1 - unit(-range) / 2 as confidence
    from range({facts} // 10 * 10) order by hash(range);
    insert into facts by name select fact_id, subject_id, called(page) as subject,
        'P' || relation as relation_id, 'relation ' || relation as relation, object_id, object,
        confidence, 1 as support from stated;
    insert into conflicts by name select * replace (reverse(fact_id) as fact_id),
        'single_valued' as reason, fact_id as winner_fact_id from facts where unit(fact_id) < 0.03;
    insert into evidence select fact_id, 'enwiki:' || page, nth * 141, nth * 141 + 140,
        said(page, nth), confidence, 1 from stated;
    insert into mentions
    select distinct 'enwiki:' || page, subject_id, nth * 141, nth * 141 + len(called(page)),
        called(page), 'subject' from stated
    union all select 'enwiki:' || page, object_id, nth * 141 + 60, nth * 141 + 70, object, 'link'
    from stated;
"""


def empty_tables(scratch: Path) -> duckdb.DuckDBPyConnection:
    connection = engine.connect(scratch)
    connection.execute("attach ':memory:' as kb; use kb")
    for table in TABLES:
        columns = ", ".join(f'"{column.name}" {column.type}' for column in table.columns)
        connection.execute(f"create table {table.name} ({columns})")
    return connection


def commit_tables(connection: duckdb.DuckDBPyConnection, kb: Path, number: int = 1) -> Generation:
    """Make the connection's tables the only generation of a KB."""
    tables = {table.name: [f"generations/{number}/{table.name}/0.parquet"] for table in TABLES}
    for table, [name] in tables.items():
        (kb / name).parent.mkdir(parents=True, exist_ok=True)
        connection.execute(f"copy {table} to {engine.literal(kb / name)}")
    generation = Generation(
        number=number,
        created=datetime.now(UTC).isoformat(),
        settings={},
        tables=tables,
        layers={},
        counts={table: len(connection.table(table)) for table in tables},
        unknown_templates={},
    )
    (kb / "manifest.partial").write_bytes(Manifest(inputs=[], generations=[generation]).to_json())
    (kb / "manifest.partial").replace(kb / MANIFEST_FILE)
    return generation


def make_kb(kb: Path, facts: int) -> None:
    with empty_tables(kb) as connection:
        connection.execute(_FILL.format(facts=facts))
        commit_tables(connection, kb)


if __name__ == "__main__":
    make_kb(Path(sys.argv[1]), int(sys.argv[2]))
