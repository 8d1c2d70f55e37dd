import codecs
import copy
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factmill.schemas.docred import Label, parse_document
from factmill.schemas.docred_files import (
    BrokenJsonError,
    read_json_array,
    stream_documents,
    write_documents,
)
from factmill.schemas.errors import FactmillError
from factmill.schemas.keys import content_key, text_key

ADA = {
    "title": "Ada",
    "sents": [["Ada", "Lovelace", "wrote", "."], ["Lovelace", "lived", "in", "London", "."]],
    "vertexSet": [
        [
            {"name": "Ada Lovelace", "sent_id": 0, "pos": [0, 2], "type": "PER"},
            {"name": "Lovelace", "sent_id": 1, "pos": [0, 1], "type": "PER"},
        ],
        [{"name": "London", "sent_id": 1, "pos": [3, 4], "type": "LOC"}],
    ],
    "labels": [{"h": 0, "t": 1, "r": "P551", "evidence": [1, 0]}],
}


def changed(path, value):
    document = inner = copy.deepcopy(ADA)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    return document


def test_words_are_counted_through_the_document():
    document = parse_document(ADA)
    assert document.passage.sentence_starts == [0, 4]
    assert document.passage.entities == [[(0, 2, "PER"), (4, 5, "PER")], [(7, 8, "LOC")]]
    assert document.names == [["Ada Lovelace", "Lovelace"], ["London"]]
    assert document.labels == [Label(0, "P551", 1, (0, 1))]


def test_a_span_that_lacks_its_names_last_word_gets_it():
    assert parse_document(changed(["vertexSet", 0, 0, "pos"], [0, 1])) == parse_document(ADA)


def test_withheld_labels_differ_from_no_labels():
    assert parse_document({key: ADA[key] for key in ADA if key != "labels"}).labels is None
    assert parse_document(changed(["labels"], [])).labels == []


def test_an_empty_span_is_its_word():
    document = parse_document(changed(["vertexSet", 1, 0, "pos"], [3, 3]))
    assert document.passage.entities[1] == [(7, 8, "LOC")]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["title"], 7, "'title' must be a string"),
        (["sents"], ["Ada wrote."], "each a list of words"),
        (["vertexSet", 1], [], "each a list of mentions"),
        (["vertexSet", 1, 0, "pos"], [3, 6], "outside sentence 1"),
        (["vertexSet", 1, 0, "pos"], [3], "'pos' must be"),
        (["vertexSet", 1, 0, "sent_id"], -1, "no sentence -1"),
        (["labels", 0, "t"], 2, "no entity 2"),
        (["labels", 0, "evidence"], [2], "no sentence 2"),
        (["labels", 0], "P551", "expected an object with 'h'"),
    ],
)
def test_a_malformed_document_is_named(path, value, message, tmp_path):
    (file := tmp_path / "data.json").write_text(json.dumps([ADA, changed(path, value)]))
    with pytest.raises(FactmillError, match=f"data.json: document 2: .*{message}"):
        list(stream_documents(file))


@pytest.mark.parametrize("name", ["a.json", "a.json.gz", "a.jsonl", "a.jsonl.zst"])
def test_documents_are_read_as_they_were_written(name, tmp_path):
    write_documents(tmp_path / name, documents := [parse_document(ADA)] * 3)
    assert list(stream_documents(tmp_path / name)) == documents


def test_json_lines_as_an_editor_saves_them(tmp_path):
    text = f"{json.dumps(ADA)}\r\n\r\n{json.dumps(ADA)}\r\n{{"
    (file := tmp_path / "a.jsonl").write_bytes(text.encode("utf-8-sig"))
    documents = stream_documents(file)
    assert [next(documents).title, next(documents).title] == ["Ada", "Ada"]
    with pytest.raises(FactmillError, match="line 4 is not JSON"):
        next(documents)


def test_items_come_before_the_file_is_read_to_its_end():
    file = io.BytesIO(codecs.BOM_UTF8 + json.dumps([ADA] * 2000).encode())
    assert next(read_json_array(file)) == ADA
    assert file.tell() < len(file.getvalue()) / 5


def test_whole_items_come_before_a_cut():
    items = read_json_array(io.BytesIO(json.dumps([ADA] * 3).encode()[:-20]))
    assert [next(items), next(items)] == [ADA, ADA]
    with pytest.raises(BrokenJsonError, match="after item 2"):
        next(items)


@pytest.mark.parametrize("content", [b"", json.dumps(ADA).encode(), "[]".encode("utf-16")])
def test_only_an_array_is_taken(content):
    with pytest.raises(FactmillError, match="expected a JSON array"):
        list(read_json_array(io.BytesIO(content)))


@given(st.text())
def test_a_text_has_the_key_that_stored_silver_labels_have(text):
    assert text_key(text) == content_key(text)
