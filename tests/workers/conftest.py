import gzip

import pytest

from factmill.schemas.docred import read_documents
from factmill.workers.extractor import Extractor
from factmill.workers.model import Model


@pytest.fixture(scope="session")
def exact_model():
    return Model.load("small", device="cpu", precision="float32")


@pytest.fixture(scope="session")
def extractor():
    return Extractor.load("small", device="cpu")


@pytest.fixture(scope="session")
def dev_documents(shared):
    with gzip.open(shared / "data/docre/redocred_dev.json.gz") as file:
        return list(read_documents(file))
