"""A page that kills its worker costs that page alone. These run on a real Ray."""

import pytest

import factmill
from factmill.kb.layers import WORKER_FAILED, read_part
from factmill.kb.storage import open_storage
from factmill.pipeline import reading, scoring
from factmill.pipeline.cluster import ray_session
from factmill.pipeline.progress import Progress
from tests.pipeline import faults
from tests.pipeline.wiki import rows


@pytest.fixture(scope="module", autouse=True)
def ray():
    with ray_session():
        yield


@pytest.mark.parametrize("poison", ["RAISE", "HANG"])
def test_a_page_that_stops_a_reader_is_skipped(tmp_path, monkeypatch, poison):
    monkeypatch.setattr(reading, "stage_pages", faults.stage_pages_impatiently)
    storage = open_storage(tmp_path)
    source = faults.FaultySource(["one", poison, "three"])
    staged = reading.read_sources([source], storage, Progress(shown=False))
    pages = [row for name in staged.names for row in read_part(storage, name).to_pylist()]
    assert sorted(page["text"] for page in pages if page["text"]) == ["one", "three"]
    assert [page["title"] for page in pages if page["skip_reason"]] == [poison]


def test_a_page_that_crashes_an_actor_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(scoring, "ModelWorker", faults.FaultyWorker)
    texts = [{"id": "good", "text": "Grieg was born in Bergen."}, {"id": "bad", "text": "CRASH"}]
    factmill.build(texts, tmp_path, model="small", progress=False)
    assert rows(tmp_path, "select doc_id, reason from skipped") == [("bad", WORKER_FAILED)]
    assert ("Grieg", "place of birth", "Bergen") in rows(
        tmp_path, "select subject, relation, object from facts"
    )
