import codecs
import copy
import io
import json

import pytest

from factmill.schemas.docred import BrokenJsonError, Label, parse_document, read_documents
from factmill.schemas.errors import FactmillError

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
def test_a_malformed_document_is_named(path, value, message):
    file = io.BytesIO(json.dumps([ADA, changed(path, value)]).encode())
    with pytest.raises(FactmillError, match=f"document 2: .*{message}"):
        list(read_documents(file))


def test_documents_come_before_the_file_is_read_to_its_end():
    file = io.BytesIO(codecs.BOM_UTF8 + json.dumps([ADA] * 2000).encode())
    assert next(read_documents(file)).title == "Ada"
    assert file.tell() < len(file.getvalue()) / 5


def test_whole_documents_come_before_a_cut():
    documents = read_documents(io.BytesIO(json.dumps([ADA] * 3).encode()[:-20]))
    assert [next(documents).title, next(documents).title] == ["Ada", "Ada"]
    with pytest.raises(BrokenJsonError, match="after item 2"):
        next(documents)


@pytest.mark.parametrize("content", [b"", json.dumps(ADA).encode(), "[]".encode("utf-16")])
def test_only_an_array_is_taken(content):
    with pytest.raises(FactmillError, match="expected a JSON array"):
        list(read_documents(io.BytesIO(content)))
