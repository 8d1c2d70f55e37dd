"""Time and memory of linking and resolution on a synthetic wiki.

python -m benchmarks.derive_scale 1000000 10000000
"""

import argparse
import logging
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from factmill.kb.derive import DeriveSettings, derive_tables
from factmill.kb.engine import connect, literal, read_parquet
from factmill.schemas.relations import RelationSet

# A page has a mention of each of these types, the first being its subject, and a candidate for
# each of these relations between them.
TYPES = "PER TIME TIME TIME LOC LOC LOC LOC PER PER PER PER ORG ORG ORG MISC MISC MISC NUM LOC"
_RELATIONS = """
    0 P569 1,  0 P569 2,  0 P570 3,  0 P19 4,    0 P19 5,    0 P20 6,    0 P27 19,   4 P131 5,
    5 P131 6,  6 P150 7,  4 P17 19,  0 P22 8,    0 P26 9,    0 P40 10,   0 P3373 10, 0 P3373 11,
    0 P69 12,  0 P108 13, 0 P463 14, 12 P159 7,  13 P749 14, 13 P571 3,  15 P175 0,  16 P175 9,
    15 P577 3, 16 P577 2, 15 P155 16, 16 P264 13, 17 P50 11, 0 P800 17
"""
RELATIONS = [triple.split() for triple in _RELATIONS.split(",")]

# Names follow Zipf's law. A fifth of the things share a name with another, half of the names are
# links, and a fifth of the links lead to redirects. Half of the candidates pass the threshold.
_PAGES = """
create macro chance(page, n, salt) as (hash(page * 64 + n, salt) % 1000003) / 1000003;
create macro popular(page, n) as floor(pow(getvariable('pages'), chance(page, n, 1)))::integer - 1;
create macro name(type, thing) as case type
    when 'TIME' then if(thing % 2 = 0, strftime(date '1900-01-01' + thing % 40000, '%-d %B %Y'),
        (1900 + thing % 110)::varchar)
    when 'NUM' then thing::varchar
    else concat(type[1], 'é', (thing - (thing % 10 = 9)::integer) % 997, ' ', type[2:], 'x',
        thing - (thing % 10 = 9)::integer) end;
create macro title(type, thing) as name(type, thing) || if(thing % 10 = 9, ' (other one)', '');
create view pages as
with drawn as (
    select range::integer as page, [{n: n - 1, type: type, thing: case
            when n = 1 then page when n = 20 then popular(page, n) % 150
            when type in ('PER', 'TIME')
                then (chance(page, n, 2) * getvariable('pages'))::integer
            else popular(page, n) end
        } for type, n in getvariable('types')] as things
    from range(getvariable('pages'))
)
select page, 'enwiki:' || page as doc_id,
    array_to_string(
        [rpad(name(t.type, t.thing), 24, ' ') || 'and then some more of ' for t in things], ''
    ) as text,
    [{start: t.n * 46, "end": t.n * 46 + length(name(t.type, t.thing)), text: name(t.type, t.thing),
        type: t.type, entity: t.n} for t in things] as mentions,
    [{start: t.n * 46, "end": t.n * 46 + length(name(t.type, t.thing)),
        target: if(t.type = 'PER' and t.thing % 5 = 0, 'Old ', '') || title(t.type, t.thing)}
        for t in things
        if t.n > 0 and t.type not in ('TIME', 'NUM') and chance(page, t.n, 3) < 0.5] as links,
    [{subject: r[1]::integer, relation: r[2], object: r[3]::integer,
        margin: (chance(page, n, 4) * 6 - 3)::float,
        evidence: list_distinct([r[3]::integer // 4, r[1]::integer // 4])[:1 + n % 2]}
        for r, n in getvariable('relations')] as candidates
from drawn;
"""
_VIEWS = {
    "pages": """
        select doc_id, title('PER', page) as title, doc_id as location, 'enwiki' as wiki,
            page::bigint as page_id, 1::bigint as revision, 'https://example.org/' || page as url,
            null::varchar as redirect, false as is_disambiguation, md5(doc_id) as input_key
        from pages
        union all
        select doc_id || 'r', 'Old ' || title('PER', page), doc_id, 'enwiki', -page - 1, 1, null,
            title('PER', page), false, null
        from pages where page % 5 = 0""",
    "texts": """
        select doc_id, text, links, [{start: 0, "end": mentions[1]."end"}] as bold,
            bold[:0] as headings, false as has_annotation
        from pages""",
    "mentions": """
        select doc_id, [{start: n * 184, "end": n * 184 + 183} for n in range(5)] as sentences,
            mentions
        from pages""",
    "scores": "select doc_id, candidates from pages",
    "skipped": "select doc_id, '' as title, '' as location, '' as reason from pages limit 0",
}


def write_corpus(candidates: int, folder: Path) -> None:
    with connect(folder) as connection:
        connection.execute("set variable pages = ?", [-(-candidates // len(RELATIONS))])
        connection.execute("set variable types = ?", [TYPES.split()])
        connection.execute("set variable relations = ?", [RELATIONS])
        connection.execute(_PAGES)
        for name, query in _VIEWS.items():
            path = literal(folder / f"{name}.parquet")
            connection.execute(f"copy ({query}) to {path} (row_group_size 4096)")


def measure(folder: Path, plain: bool, verbose: bool) -> str:
    logging.basicConfig(level=logging.DEBUG if verbose else logging.INFO, format="%(message)s")
    start = time.perf_counter()
    with connect(folder) as connection:
        for name in _VIEWS:
            source = read_parquet([folder / f"{name}.parquet"])
            columns = "* replace (null::varchar as wiki)" if plain and name == "pages" else "*"
            connection.execute(f"create view stored_{name} as select {columns} from {source}")
        settings = DeriveSettings(relation_set=RelationSet.load("docred"))
        counts = derive_tables(connection, settings, folder / "out", [])
    usage = resource.getrusage(resource.RUSAGE_SELF)
    rows = ", ".join(f"{counts[name]:,} {name}" for name in ("facts", "conflicts", "evidence"))
    return (
        f"{time.perf_counter() - start:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} CPU s, "
        f"peak {usage.ru_maxrss / 2**20:.2f} GiB; {rows}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("candidates", type=int, nargs="+")
    parser.add_argument("--plain", action="store_true", help="as plain text, without links")
    parser.add_argument("--verbose", action="store_true", help="time each step")
    arguments = parser.parse_args()
    for candidates in arguments.candidates:
        # Each job has a process of its own, so that the peak memory is the pass's alone.
        pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
        with tempfile.TemporaryDirectory() as folder, pool:
            pool.submit(write_corpus, candidates, Path(folder)).result()
            result = pool.submit(measure, Path(folder), arguments.plain, arguments.verbose).result()
        print(f"{candidates:,} candidates: {result}")


if __name__ == "__main__":
    main()
