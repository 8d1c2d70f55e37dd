import dataclasses
import json
import subprocess
import sys

import pyarrow as pa
import pytest

from factmill import FactmillError
from factmill.pipeline.sources import ReadOptions, read_template_rules

TEXTS = ["Ada was born in London.", "Paris"]


@pytest.fixture
def notes(write, tmp_path):
    write("my [notes]/Ada_Lovelace.txt", "Ada was born in London.")
    write("my [notes]/sub/b.md", "# Paris\n\n**Paris** is a city.")
    write("my [notes]/sub/c.txt", b"caf\xe9")
    write("my [notes]/photo.jpg", b"\xff\xd8")
    for passed_over in (".git/d.txt", "kb/manifest.json", "kb/generations/e.txt"):
        write(f"my [notes]/{passed_over}", "{}")
    return tmp_path / "my [notes]"


def test_a_folder_accounts_for_every_file(read, notes):
    pages = read(notes)
    assert [(page.doc_id, page.title, bool(page.content)) for page in pages] == [
        ("Ada_Lovelace.txt", "Ada Lovelace", True),
        ("photo.jpg", "photo", False),
        ("sub/b.md", "Paris", True),
        ("sub/c.txt", "c", False),
    ]
    assert "UTF-8" in pages.reasons[1]
    assert read([notes, notes / "sub/b.md"], shard_bytes=1) == pages


def test_globs(read, notes, tmp_path):
    assert [page.title for page in read(f"{tmp_path}/*/*.txt")] == ["Ada Lovelace"]
    assert [page.title for page in read(f"{tmp_path}/**/*.md")] == ["Paris"]
    assert [page.title for page in read(f"{notes}/**/*.md")] == ["Paris"]
    with pytest.raises(FactmillError, match="has no documents"):
        read(f"{tmp_path}/**/*.csv")


@pytest.mark.parametrize(
    "make",
    [
        list,
        iter,
        pa.array,
        lambda texts: ({"Text": text} for text in texts),
        lambda texts: pa.table({"text": texts}),
        lambda texts: pa.table({"text": texts}).to_reader(),
    ],
)
def test_data_in_memory(read, make):
    assert read(make(TEXTS)).texts == TEXTS


def test_a_long_iterator_loses_nothing_to_the_checks(read):
    assert len(read(f"Text {number}." for number in range(250)).texts) == 250


def test_ids_outlive_other_rows(read):
    assert read(TEXTS)[0].doc_id == read(["New.", TEXTS[0] + "\r\n"])[1].doc_id


@pytest.mark.parametrize(
    "inputs", ["Ada sang.", ["dump.xml"], ["my old text files"], ["a b/c d e f g h i j.txt", "x"]]
)
def test_a_mistyped_path_is_never_a_text(read, inputs):
    with pytest.raises(FactmillError, match="there is no file"):
        read(inputs)


def test_other_refusals(read, notes):
    for inputs, message in [
        ([notes, TEXTS[0]], "either paths or texts"),
        ([], "no input"),
        ([1, 2], "cannot read int"),
        ([{"story": "x"}], "--text-column"),
    ]:
        with pytest.raises(FactmillError, match=message):
            read(inputs)


def test_template_rules_are_plain_data(write):
    rules = read_template_rules(write("t.toml", 'drop = ["A_b"]\n[render]\n"c|d" = "{1}"'))
    stored = json.dumps(dataclasses.asdict(ReadOptions(templates=rules)))
    assert ReadOptions(**json.loads(stored)).templates == {"a b": [], "c": ["{1}"], "d": ["{1}"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('c = "{1}"', "under \\[render\\]"),
        ('drop = "a"', "must be a list"),
        ('[render]\nc = "{{{1}}}"', "stray brace"),
        ('[render]\nc = "{@money}"', "not one of @date"),
        ("[render]\nc = 1", "must be a pattern"),
        ("[render", "line 1|end of document"),
    ],
)
def test_faulty_template_rules(write, content, message):
    with pytest.raises(FactmillError, match=message):
        read_template_rules(write("t.toml", content))


def test_an_object_store(read, monkeypatch):
    import boto3
    from moto.server import ThreadedMotoServer

    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "dummy")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    try:
        endpoint = f"127.0.0.1:{server.get_host_and_port()[1]}"
        client = boto3.client("s3", endpoint_url=f"http://{endpoint}", region_name="us-east-1")
        client.create_bucket(Bucket="texts")
        client.put_object(Bucket="texts", Key="my notes/a.txt", Body=TEXTS[0])
        client.put_object(Bucket="texts", Key="my notes/b.csv", Body="text\nParis")
        settings = f"?region=us-east-1&scheme=http&endpoint_override={endpoint}"
        assert sorted(read(f"s3://texts/my notes/{settings}").texts) == TEXTS
        (page,) = read(f"s3://dummy:dummy@texts/my notes/*.txt{settings}")
        assert page.location == "s3://texts/my notes/a.txt"
    finally:
        server.stop()


def test_the_readers_load_no_heavy_library():
    check = (
        "import sys, factmill.pipeline.sources; print({'torch', 'ray', 'spacy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
