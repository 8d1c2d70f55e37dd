import pickle

import pytest

from factmill.pipeline.sources import ReadOptions, open_sources
from factmill.pipeline.sources.protocols import CutShortError


class Pages(list):
    cut_short = None

    @property
    def texts(self):
        return [page.content.text for page in self if page.content]

    @property
    def reasons(self):
        return [page.skip_reason for page in self if page.skip_reason]


@pytest.fixture(scope="session")
def read():
    """Read inputs as a build does: sources and shards travel between processes."""

    def read(inputs, shard_bytes=1 << 22, **options):
        pages = Pages()
        for source in open_sources(inputs, ReadOptions(**options), shard_bytes=shard_bytes):
            for shard in (source if source.in_memory else travel(source)).shards():
                try:
                    for record in travel(shard).records():
                        pages.append(record.page())
                except CutShortError as error:
                    pages.cut_short = str(error)
        return pages

    return read


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def travel(value):
    return pickle.loads(pickle.dumps(value))
