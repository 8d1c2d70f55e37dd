"""Writes what the models would store, from marked-up text, and derives a KB from it.

`{PER:Ada Lovelace}` is a mention, and `{PER:She=Ada Lovelace}` one in that name's cluster.
`[[Target|...]]` is a link and `**...**` is bold. Each line is a sentence. A fact is
"subject | relation | object | probability", and its evidence is the object's first sentence.
"""

import math
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from factmill.kb.derive import DeriveSettings, derive_tables
from factmill.kb.derive.tables import TABLES
from factmill.kb.engine import connect, read_parquet
from factmill.schemas import layers
from factmill.schemas.relations import RelationSet

DOCRED = RelationSet.load("docred")
MARKUP = re.compile(r"\{(\w+):([^}=]+)(?:=([^}]+))?\}|\[\[([^|\]]+)\||(\]\])|(\*\*)|([^{\[\]*]+)")


def page(title, markup="", *facts, **fields):
    """A wiki's article."""
    return text(markup, *facts, title=title, wiki="enwiki", **fields)


def redirect(title, target):
    return {"title": title, "wiki": "enwiki", "redirect": target}


def text(markup, *facts, **fields):
    """A document from outside a wiki."""
    plain, mentions, links, bold, clusters, opened = "", [], [], [], {}, {}
    for type, name, cluster, target, link_end, stars, rest in MARKUP.findall(markup):
        at = len(plain)
        if type:
            entity = clusters.setdefault(cluster or name, len(clusters))
            mentions.append((at, at + len(name), name, type, entity))
        elif target:
            opened["link"] = (at, target)
        elif link_end:
            start, target = opened.pop("link")
            links.append((start, at, target))
        elif stars and "bold" in opened:
            bold.append((opened.pop("bold"), at))
        elif stars:
            opened["bold"] = at
        plain += name + rest
    sentences = [line.span() for line in re.finditer(".+", plain)]
    candidates = []
    for fact in facts:
        subject, relation, object, probability = [*fact.split(" | "), "0.9"][:4]
        margin = math.log(float(probability) / (1 - float(probability)))
        start = next(each[0] for each in mentions if each[4] == clusters[object])
        evidence = [plain.count("\n", 0, start)]
        candidates.append((clusters[subject], relation, clusters[object], margin, evidence))
    content = {"text": plain, "links": links, "bold": bold, "headings": [], "input_key": markup}
    found = {"sentences": sentences, "mentions": mentions, "candidates": candidates}
    return content | found | {"has_annotation": False} | fields


def open_views(connection, pages):
    pages = [
        {"doc_id": f"d{n:03}", "title": f"{n}.txt", "page_id": n, "is_disambiguation": False} | each
        for n, each in enumerate(pages)
    ]
    documents = [each for each in pages if "text" in each]
    doc_id, text_fields = pa.field("doc_id", pa.string()), list(layers.TEXT)[1:5]
    skipped = [doc_id, *(pa.field(name, pa.string()) for name in ("title", "location", "reason"))]
    for view, fields, rows in [
        ("pages", layers.CATALOG, pages),
        ("texts", [doc_id, *text_fields, pa.field("has_annotation", pa.bool_())], documents),
        ("mentions", [doc_id, *list(layers.MENTIONS)[2:]], documents),
        ("scores", [doc_id, layers.SCORES.field("candidates")], documents),
        ("skipped", skipped, [each for each in pages if "reason" in each]),
    ]:
        connection.register(f"stored_{view}", pa.Table.from_pylist(rows, pa.schema(fields)))


@dataclass
class Derived:
    counts: dict
    tables: dict = field(repr=False)

    def rows(self, table, columns, **where):
        """Sorted tuples, or values if there is one column."""
        names = columns.split()
        found = [
            tuple(row[name] for name in names)
            for row in self.tables[table]
            if all(row[name] == value for name, value in where.items())
        ]
        return sorted(found if len(names) > 1 else [value for (value,) in found], key=repr)

    @property
    def facts(self):
        return set(self.rows("facts", "subject relation_id object"))

    @property
    def conflicts(self):
        return set(self.rows("conflicts", "subject relation_id object reason"))

    def ids(self, name):
        """The entity of each mention with this text, in the order of the documents."""
        return [row[-1] for row in self.rows("mentions", "doc_id start_char entity_id", text=name)]


def derive(*pages, out=None, previous=(), threads=1, **settings):
    with tempfile.TemporaryDirectory() as scratch, connect(Path(scratch), threads) as connection:
        out = out or Path(scratch)
        open_views(connection, pages)
        settings = DeriveSettings(**{"relation_set": DOCRED} | settings)
        counts = derive_tables(connection, settings, out, list(previous))
        tables = {
            table.name: connection.sql(f"from {read_parquet((out / table.name).iterdir())}")
            .to_arrow_table()
            .to_pylist()
            for table in TABLES
        }
    return Derived(counts, tables)
