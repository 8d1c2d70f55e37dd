import bz2
import dataclasses
import gzip
import io
import lzma
import random
from pathlib import Path

import pyarrow as pa
import pytest

from factmill import FactmillError
from factmill.pipeline.sources import ReadOptions, bzip2, open_sources

EXAMPLE = Path(__file__).parents[3] / "examples/wiki.xml"
HEADER = """<mediawiki xml:lang="de"><siteinfo><base>http://de.wikipedia.org/wiki/Start</base>
<namespaces><namespace key="0" /><namespace key="10">Vorlage</namespace></namespaces></siteinfo>"""


def page(number, title, *revisions):
    texts = (f"<revision><id>{n}</id><text>{text}</text></revision>" for n, text in revisions)
    return f"<page><title>{title}</title><id>{number}</id>{''.join(texts)}</page>\n"


def dump(*pages):
    return f"{HEADER}{''.join(pages)}</mediawiki>\n".encode()


def multistream(xml, size=3000):
    return b"".join(bz2.compress(xml[start : start + size]) for start in range(0, len(xml), size))


def placeless(pages):
    return [dataclasses.replace(page, location="") for page in pages]


@pytest.fixture(scope="module")
def many_blocks():
    """One bz2 stream whose blocks start at odd bits."""
    letters = random.Random(0)
    pages = [page(n, f"P{n}", (n, letters.randbytes(2000).hex())) for n in range(1, 201)]
    return bz2.compress(dump(*pages), compresslevel=1)


def test_the_example_dump(read):
    pages = read(EXAMPLE)
    ada = pages[0]
    assert (ada.doc_id, ada.title, ada.revision) == ("examplewiki:1", "Ada Lovelace", 101)
    assert ada.content.text.startswith(
        "Ada Lovelace (née Byron; 10 December 1815 – 27 November 1852) was an English"
    )
    assert "Somerville" not in ada.content.text
    assert "Somerville" in read(EXAMPLE, sections="all").texts[0]
    assert len(pages.texts) == 31
    assert {page.title: page.redirect for page in pages}["Ada Byron"] == "Ada Lovelace"
    assert [page.title for page in pages if page.is_disambiguation] == ["Curie"]
    assert not any(page.content.unknown_templates for page in pages if page.content)


@pytest.mark.parametrize("shard_bytes", [100, 1500, 1 << 20])
@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.xml", bytes),
        ("a.XML", lambda xml: b"\xef\xbb\xbf" + xml.replace(b"\n", b"\r\n")),
        ("a.xml.gz", gzip.compress),
        ("a.xml.xz", lzma.compress),
        ("a.xml.zst", lambda xml: pa.compress(xml, "zstd", asbytes=True)),
        ("a.xml-p1p99.bz2", bz2.compress),
        ("a-multistream.xml.bz2", multistream),
    ],
)
def test_pages_depend_on_neither_packing_nor_shard_size(read, write, name, pack, shard_bytes):
    pages = read(write(name, pack(EXAMPLE.read_bytes())), shard_bytes)
    assert placeless(pages) == placeless(read(EXAMPLE))
    assert pages.cut_short is None


def test_a_range_may_end_at_any_byte(read, write):
    path = write("a.xml", dump(page(1, "A", (1, "One.")), page(2, "B", (2, "Two."))))
    for shard_bytes in range(1, 40):
        pages = read(path, shard_bytes)
        assert (pages.texts, pages.cut_short) == (["One.", "Two."], None)


def test_a_single_stream_is_shared_among_shards(write, many_blocks):
    (source,) = open_sources(write("a.xml.bz2", many_blocks), ReadOptions(), shard_bytes=120_000)
    shares = [[record.page().page_id for record in shard.records()] for shard in source.shards()]
    assert len(shares) == 4
    assert all(shares)
    assert [number for share in shares for number in share] == list(range(1, 201))


def test_blocks_that_straddle_reads_or_hold_a_false_marker(many_blocks, monkeypatch):
    find = bzip2._markers
    monkeypatch.setattr(bzip2, "READ_BYTES", 30_001)
    monkeypatch.setattr(
        bzip2, "_markers", lambda data: sorted(find(data) + [(999, bzip2._END)] * (len(data) > 999))
    )
    blocks = bzip2.blocks(io.BytesIO(many_blocks), 0)
    assert b"".join(content for _, content in blocks) == bz2.decompress(many_blocks)


def test_damage_is_an_error_not_a_gap(read, write, many_blocks):
    first, second = many_blocks, bytearray(bz2.compress(b" " * 9 + random.Random(0).randbytes(99)))
    second[5] ^= 1
    flipped = many_blocks[:200_000] + b"\0\1" + many_blocks[200_002:]
    for damaged in (flipped, first + second + first):
        with pytest.raises(FactmillError, match="damaged"):
            read(write("a.xml.bz2", damaged))


@pytest.mark.parametrize("shard_bytes", [500, 1 << 20])
@pytest.mark.parametrize(
    ("name", "pack"), [("a.xml", bytes), ("a.xml.gz", gzip.compress), ("a.xml.bz2", multistream)]
)
def test_a_cut_file_keeps_its_whole_pages(read, write, name, pack, shard_bytes):
    packed = pack(EXAMPLE.read_bytes())
    pages = read(write(name, packed[: len(packed) * 2 // 3]), shard_bytes)
    assert len(pages) > 10
    assert placeless(pages) == placeless(read(EXAMPLE))[: len(pages)]
    assert f"{name} is cut short" in pages.cut_short


def test_a_cut_between_pages_is_noticed(read, write):
    pages = read(write("a.xml", dump(page(1, "A", (1, "One."))).removesuffix(b"</mediawiki>\n")))
    assert pages.texts == ["One."]
    assert pages.cut_short


def test_an_old_dump_with_history_and_local_namespaces(read, write):
    path = write(
        "export.xml",
        dump(
            page(1, "Alien: Covenant", (5, "Old."), (9, "New &amp;amp; &#233;."), (7, "Older.")),
            page(2, "Vorlage:Box", (1, "Template.")),
            page(3, "R", (1, "#REDIRECT [[a_b]]")),
            page(4, "Empty", (1, "")),
            page(5, "Deep", (1, "{{small|" * 99 + "x" * 999 + "}}" * 99)),
        ),
    )
    film, redirect, empty, deep = read(path)
    assert (film.doc_id, film.revision, film.content.text) == ("dewiki:1", 9, "New & é.")
    assert film.url == "https://de.wikipedia.org/wiki/Alien:_Covenant"
    assert (redirect.redirect, redirect.content) == ("A b", None)
    assert (empty.skip_reason, deep.skip_reason) == (
        "no text",
        "its templates are nested too deeply",
    )
    assert open_sources(path, ReadOptions())[0].language == "de"


def test_parts_are_read_and_indexes_passed_over(read, write, tmp_path):
    for part in (1, 2):
        write(
            f"x-multistream{part}.xml-p1p2.bz2", bz2.compress(dump(page(part, "A", (1, "Text."))))
        )
        write(f"x-multistream-index{part}.txt-p1p2.bz2", bz2.compress(b"1:1:A"))
    for inputs in (tmp_path, f"{tmp_path}/x-*", sorted(tmp_path.iterdir())):
        assert [page.doc_id for page in read(inputs)] == ["dewiki:1", "dewiki:2"]


def test_stubs_and_other_xml_are_refused(read, write):
    stub = dump(page(1, "A", (1, ""))).replace(b"<text></text>", b'<text id="4" bytes="9" />')
    with pytest.raises(FactmillError, match="stub dump"):
        read(write("a.xml", stub))
    with pytest.raises(FactmillError, match="not a MediaWiki dump"):
        read(write("a.xml", "<feed/>"))


def test_shard_keys_follow_content_and_options(write):
    def key(name, content, **options):
        (source,) = open_sources(write(name, content), ReadOptions(**options))
        return next(source.shards()).key

    one, two = dump(page(1, "A", (1, "One."))), dump(page(1, "A", (1, "Other.")))
    for name, pack in (("a.xml", bytes), ("a.xml.gz", gzip.compress)):
        keys = key(name, pack(one)), key(name, pack(two)), key(name, pack(two), sections="all")
        assert len(set(keys)) == 3


@pytest.mark.parametrize(
    ("name", "first", "count", "is_cut"),
    [
        ("enwiki-history.xml.gz", "enwiki:10", 2, False),
        ("enwiki-schema-0.3.xml", "enwiki:12", 4, False),
        ("enwiki-schema-0.11-no-siteinfo.xml.bz2", "enwiki:10", 70, False),
        ("elwikivoyage-multistream.xml.bz2", "elwikivoyage:2566", 16, False),
        ("special-export.xml", "enwiki:10954022", 88, False),
        ("enwiki-cut-short.xml", "enwiki:10", 69, True),
        ("jawiki-2022-cut-short.xml.bz2", "jawiki:5", 223, True),
    ],
)
def test_real_forms(read, shared, name, first, count, is_cut):
    pages = read(shared / "data/wiki/forms" / name, 1 << 19)
    assert (pages[0].doc_id, len(pages), bool(pages.cut_short)) == (first, count, is_cut)
