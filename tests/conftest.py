import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.kb.sample_kb import sample_tables, write_kb

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the public data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def sample_kb(tmp_path_factory):
    """The folder of a small KB that no model made. Tests only read it."""
    folder = tmp_path_factory.mktemp("sample") / "kb"
    write_kb(folder, sample_tables())
    return folder


@pytest.fixture(scope="session")
def _disputed_kb(tmp_path_factory):
    from tests.kb.review.stored_kb import ADA, BYRON, commit_pages

    folder = tmp_path_factory.mktemp("disputed") / "kb"
    commit_pages(folder, ADA)
    commit_pages(folder, ADA, BYRON)
    return folder


@pytest.fixture
def disputed_kb(_disputed_kb, tmp_path):
    """A KB of one's own, whose last update brought a second year of birth, which lost."""
    return shutil.copytree(_disputed_kb, tmp_path / "kb", symlinks=True)
