import functools
from collections import Counter
from contextlib import nullcontext

import pytest

import factmill
from factmill.pipeline import run
from factmill.pipeline.model_worker import ModelWorker
from factmill.pipeline.reading import StagedInput, stage_pages
from factmill.workers.model import Model

load_once = functools.cache(Model.load)


class Inline:
    """The real jobs, with their tasks and actors run in this process, to save Ray's start-up."""

    def __init__(self):
        self.scored = 0

    def build(self, inputs, out, **options):
        return factmill.build(inputs, out, **{"model": "small", "progress": False} | options)

    def update(self, kb, inputs=None, **options):
        return factmill.update(kb, inputs, progress=False, **options)

    def read_sources(self, sources, storage, progress):
        staged = StagedInput()
        for source in sources:
            for shard in source.shards():
                staged.add(source.location, *stage_pages(storage, shard, None, None))
        return staged

    def score_batches(self, batches, storage, settings, progress, **_):
        worker = ModelWorker(storage, settings, "cpu")
        for batch in batches:
            worker.load_and_score(batch)
            self.scored += len(batch.rows)
        return Counter()


@pytest.fixture
def inline(monkeypatch):
    jobs = Inline()
    monkeypatch.setattr(run, "ray_session", lambda *_: nullcontext())
    monkeypatch.setattr(run, "choose_device", lambda *_, **__: "cpu")
    monkeypatch.setattr(run, "read_sources", jobs.read_sources)
    monkeypatch.setattr(run, "score_batches", jobs.score_batches)
    monkeypatch.setattr(Model, "load", load_once)
    return jobs
