import functools
import gzip

import pytest

from factmill.schemas.docred import read_documents
from factmill.workers.model import Model


@pytest.fixture(scope="session")
def load_model():
    return functools.cache(
        lambda name, precision: Model.load(name, device="cpu", precision=precision)
    )


@pytest.fixture(scope="session")
def dev_documents(shared):
    with gzip.open(shared / "data/docre/redocred_dev.json.gz") as file:
        return list(read_documents(file))
