"""Inputs and workers that fail on purpose. Ray's workers import them from here."""

import dataclasses
import os
import time

from factmill.pipeline import model_worker, reading
from factmill.schemas.documents import Content, Page


def misbehave(text):
    if "CRASH" in text:
        os._exit(1)
    if "HANG" in text:
        time.sleep(600)
    if "RAISE" in text:
        raise ValueError("a bug")


@dataclasses.dataclass
class FaultyRecord:
    text: str

    def page(self):
        misbehave(self.text)
        return dataclasses.replace(self.skipped(None), content=Content(text=self.text))

    def skipped(self, reason):
        return Page(doc_id=self.text, title=self.text, location="test", skip_reason=reason)


@dataclasses.dataclass
class FaultySource:
    """It is its own only shard."""

    texts: list
    key = location = "test"
    in_memory = False

    def shards(self):
        yield self

    def records(self):
        return map(FaultyRecord, self.texts)


def stage_pages_impatiently(*arguments):
    reading.SHARD_DEADLINE_SECONDS = 0.5
    return reading.stage_pages(*arguments)


class FaultyWorker(model_worker.ModelWorker):
    def score(self, batch):
        for document in batch.documents:
            misbehave(document.content.text)
        return super().score(batch)


class WorkerOnAPretendGpu(model_worker.ModelWorker):
    def __init__(self, storage, settings, device):
        assert device == "cuda"
        super().__init__(storage, settings, "cpu")

    def load_and_score(self, batch):
        raise OSError("a GPU actor is fed by CPU tasks")
