import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from factmill import FactmillError
from factmill.pipeline.sources import rows, tables

ROWS = [
    {"id": 1, "title": "Zoë", "text": 'Zoë said "no", twice; then left.'},
    {"id": 2, "title": "Ada", "text": "Ada was born in London."},
]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
CSV = 'id,title,text\n1,Zoë,"Zoë said ""no"", twice; then left."\n2,Ada,Ada was born in London.\n'
DOCRED = {
    "title": "Ada",
    "sents": [["Ada", "(", "Jean", "-", "Luc", ")", "sang", "."], ["Ada", "left", "."]],
    "vertexSet": [
        [{"name": "Ada", "sent_id": n, "pos": [0, 1], "type": "PER"} for n in (0, 1)],
        [{"name": "Jean-Luc", "sent_id": 0, "pos": [2, 5], "type": "PER"}],
    ],
}


def as_rows(pages):
    return [{"id": int(p.doc_id), "title": p.title, "text": p.content.text} for p in pages]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES),
        ("a.json", "\ufeff" + LINES.replace("\n", "\r\n\r\n").replace('"text"', '"Body"')),
        ("a.ndjson", LINES.replace("\n", "\r").replace(r"\u00eb", "e\u0308").strip()),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("AA/wiki_00", LINES),
        ("a.json", json.dumps(ROWS, indent=1)),
        ("a.csv", CSV),
        ("a.CSV", "\ufeff" + CSV.replace("id,title,text", " ID ,Title,TEXT").replace("\n", "\r\n")),
        ("a.csv", "sep=;\nText;;\n\n" + CSV.replace(",", ";").replace('"; tw', '", tw') + ";;\n"),
        ("a.csv", CSV.replace("then left", "then\nleft").replace("\n2", "\n\nid,title,text\n2")),
        ("a.tsv", "id\ttitle\ttext\n" + "\n".join("\t".join(map(str, r.values())) for r in ROWS)),
    ],
)
def test_every_form_gives_the_same_documents(read, write, tmp_path, name, content):
    path = write(name, content)
    assert as_rows(read(path)) == as_rows(read(tmp_path, shard_bytes=1)) == ROWS


def test_parquet_with_named_columns(read, tmp_path):
    path = tmp_path / "a.parquet"
    pq.write_table(pa.Table.from_pylist(ROWS).rename_columns(["key", "head", "story"]), path)
    pages = read(path, text_column="Story", id_column="key", title_column="head")
    assert as_rows(pages) == ROWS
    assert pages[1].location == f"{path}, row 2"
    with pytest.raises(FactmillError, match="'key', 'head', 'story': name one with --text-column"):
        read(path)
    with pytest.raises(FactmillError, match="no column 'number'"):
        read(path, text_column="story", id_column="number")


def test_wikiextractor_loses_its_title_line_and_escapes(read, write):
    row = {"id": "7", "url": "https://x.org/wiki?curid=7", "title": "AT", "text": "AT\n\nAT&amp;T."}
    assert read(write("a.jsonl", json.dumps(row))).texts == ["AT&T."]


def test_a_bad_line_costs_only_itself(read, write, monkeypatch):
    monkeypatch.setattr(tables, "MAX_TEXT_BYTES", 200)
    bad = [b"{oops}", b'{"id": 3}', b'{"text": null}', b'{"text": "\xe9"}', b"5", b"x" * 999]
    pages = read(write("a.jsonl", b"\n".join([LINES.encode(), *bad, b'{"text": "End."}', b'{"te'])))
    assert pages.texts[2:] == ["End."]
    assert [reason.partition(":")[0] for reason in pages.reasons] == [
        "not one JSON value to a line",
        "no 'text' field",
        "no text",
        "not UTF-8 text",
        "int, not a text or an object",
        rows.TOO_LONG,
    ]
    assert pages[2].location.endswith("a.jsonl, line 4")
    assert pages.cut_short.endswith("line 11, is cut short")
    assert len({page.doc_id for page in pages}) == len(pages)


def test_bad_quoting_never_shifts_or_swallows_rows(read, write):
    pages = read(write("a.csv", 'id,text\n1,Paris, France\n2,"Open\n3,Fine.\n'))
    assert pages.texts == ["Fine."]
    assert [page.location[-6:] for page in pages if page.skip_reason] == ["line 2", "line 3"]
    assert read(write("a.tsv", 'id\ttext\n1\t"Help!" is a song.\n')).texts == ['"Help!" is a song.']


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", CSV.encode("cp1252"), "line 2, is not UTF-8"),
        ("a.jsonl", LINES.encode("utf-16"), "not UTF-8"),
        ("a.csv", "id,text\n", "holds no documents"),
        ("a.jsonl", "", "holds no documents"),
        ("a.jsonl", '{"story": "x"}', "--text-column"),
        ("a.json", json.dumps(ROWS[0], indent=1), "line 1: not one JSON value to a line"),
        ("a.parquet", "PAR1 and no more", "cannot read"),
        ("a.jsonl.gz", LINES, "Not a gzipped file"),
        ("a.pdf", "%PDF", "not of a form"),
    ],
)
def test_refusals_name_the_cause(read, write, name, content, message):
    with pytest.raises(FactmillError, match=message):
        read(write(name, content))


def test_docred_brings_its_entities(read, write):
    first, second = read(write("a.json", json.dumps([DOCRED, DOCRED])))
    text, given = first.content.text, first.content.annotation
    assert (first.doc_id, second.doc_id, second.title) == ("Ada", "Ada #2", "Ada")
    assert [text[start:end] for start, end in given.sentences] == [
        "Ada (Jean-Luc) sang.",
        "Ada left.",
    ]
    assert [text[start:end] for start, end in given.words] == [
        *DOCRED["sents"][0],
        *DOCRED["sents"][1],
    ]
    assert [(text[m.start : m.end], m.entity) for m in given.mentions] == [
        ("Ada", 0),
        ("Ada", 0),
        ("Jean-Luc", 1),
    ]


def test_a_cut_array_keeps_its_whole_items(read, write):
    pages = read(write("a.json", json.dumps(ROWS)[:-9]))
    assert as_rows(pages) == ROWS[:1]
    assert "cut short" in pages.cut_short
