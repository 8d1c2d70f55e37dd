"""Linking by alias, on articles whose links' targets are hidden, against the most frequent sense.

python -m benchmarks.linking KB --tenths 0 1 2 3 4
"""

import argparse
from collections import Counter
from functools import partial

import pyarrow as pa
from duckdb import DuckDBPyConnection

from benchmarks.rederive import rederive

_HIDE = """
create table hidden as select doc_id from kept_pages where md5_number(doc_id) % 10 = {tenth};
create or replace view stored_texts as
select * replace (if(doc_id in (from hidden), links[:0], links) as links) from kept_texts;
"""

# Each link's span becomes a mention in place of those that it touches, with the first one's type.
_USE_LINK_SPANS = """
create macro touches(one, other) as one.start < other."end" and other.start < one."end";
create or replace view stored_mentions as
select doc_id, sentences, if(doc_id not in (from hidden), mentions,
    [m for m in mentions if len([l for l in links if touches(l, m)]) = 0]
    || [{start: l.start, "end": l."end", text: text[l.start + 1:l."end"],
         type: coalesce([m.type for m in mentions if touches(l, m)][1], 'MISC'),
         entity: (100000 + n)::integer} for l, n in links]) as mentions
from kept_mentions join kept_texts using (doc_id);
"""

_OUTCOMES = """
with seen as (from truth anti join hidden using (doc_id)),
commonest as (
    select text, arg_min(entity_id, (-uses, entity_id)) as guess
    from (select text, entity_id, count(*) as uses from seen group by all) group by text
),
spans as (
    select *, regexp_matches(text, '^\\p{Lu}')
        and (entity_id like 'page:%' or entity_id in (select entity_id from seen)) as is_scored
    from truth semi join hidden using (doc_id)
),
ours as (
    select doc_id, start_char, end_char, min(entity_id) as linked from out.mentions group by all
)
select spans.*, guess, if(regexp_matches(linked, '^(page|title):'), linked, null) as linked,
    linked is not null as is_tagged
from spans left join commonest using (text) left join ours using (doc_id, start_char, end_char)
"""


def true_links(kb: str) -> pa.Table:
    with rederive(kb) as full:
        return full.sql("""
            select docs.doc_id, start_char, end_char, text, entity_id
            from links join known using (entity) join docs using (doc)
        """).to_arrow_table()


def hide(connection: DuckDBPyConnection, tenth: int, link_spans: bool) -> None:
    for layer in ("pages", "texts", "mentions"):
        connection.execute(f"create table kept_{layer} as from stored_{layer}")
    connection.execute(_HIDE.format(tenth=tenth) + _USE_LINK_SPANS * link_spans)


def outcomes(kb: str, truth: pa.Table, tenth: int, link_spans: bool) -> list[dict]:
    with rederive(kb, partial(hide, tenth=tenth, link_spans=link_spans)) as connection:
        connection.register("truth", truth)
        return connection.sql(_OUTCOMES).to_arrow_table().to_pylist()


def report(name: str, rows: list[dict]) -> None:
    print(f"{name}: {len(rows):,} spans")
    for system, column in [("most frequent sense", "guess"), ("factmill", "linked")]:
        made = Counter(row[column] == row["entity_id"] for row in rows if row[column])
        print(
            f"  {system:20} {made[False]:4} wrong, precision {made[True] / made.total():.1%}, "
            f"recall {made[True] / len(rows):.1%}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("--tenths", type=int, nargs="+", default=[0], choices=range(10))
    arguments = parser.parse_args()
    truth = true_links(arguments.kb)
    for name, link_spans in [("links' spans", True), ("tagger's spans", False)]:
        rows = [
            r
            for tenth in arguments.tenths
            for r in outcomes(arguments.kb, truth, tenth, link_spans)
        ]
        scored = [row for row in rows if row["is_scored"]]
        report(f"{name}, capitalised, target known", scored)
        if link_spans:
            report(f"{name}, capitalised, any target", [r for r in rows if r["text"][:1].isupper()])
        else:
            report(f"{name}, of those the ones it found", [r for r in scored if r["is_tagged"]])


if __name__ == "__main__":
    main()
