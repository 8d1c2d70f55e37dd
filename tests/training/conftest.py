import json
from contextlib import contextmanager

import pytest
import torch

import factmill
from tests.training import tiny


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return tmp_path_factory.mktemp("training")


@pytest.fixture(scope="session")
def encoder(files):
    return tiny.write_encoder(files / "encoder")


@pytest.fixture(scope="session")
def data(files):
    return {
        "train": tiny.write_json(files / "train.json", tiny.make_documents(100, seed=1)),
        "dev": tiny.write_json(files / "dev.json", tiny.make_documents(12, seed=2)),
    }


@pytest.fixture(scope="session")
def recipe(files, encoder):
    path = files / "tiny.toml"
    path.write_text(tiny.RECIPE.format(encoder=json.dumps(str(encoder))))
    return path


@contextmanager
def one_thread():
    """Threads only slow a network this small down."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture(autouse=True)
def on_one_thread():
    with one_thread():
        yield


@pytest.fixture(scope="session")
def trained(files, recipe, data):
    """A model's folder. Tests only read it."""
    with one_thread():
        factmill.train(recipe, files / "model", data)
    return files / "model"
