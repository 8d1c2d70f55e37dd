import pytest

from factmill.schemas.docred_files import stream_documents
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
    return list(stream_documents(shared / "data/docre/redocred_dev.json.gz"))
