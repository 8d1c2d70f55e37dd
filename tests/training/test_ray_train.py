import ipaddress
import json

import psutil
import torch
from safetensors.torch import load_file

import factmill
from tests.pipeline.processes import family, finish, start, wait_for

# Without dropout, two halves of a batch have the gradient of the whole.
SETTINGS = {"defaults.embedding_dropout": 0, "defaults.layer_dropout": 0, "defaults.epochs": 2}


def test_two_workers_on_loopback_learn_what_one_does(recipe, data, tmp_path):
    inputs = [f"{name}={path}" for name, path in data.items()]
    settings = [f"{key}={value}" for key, value in SETTINGS.items()]
    options = "--data", *inputs, "--set", *settings, "--workers", 2, "--device", "cpu"
    process = start("train", recipe, "--out", tmp_path / "two", *options)
    sockets = set()

    def has_ended():
        for each in family(process, "RayTrainWorker"):
            try:
                sockets.update(connection.laddr.ip for connection in each.net_connections("tcp"))
            except psutil.Error:
                continue
        return process.poll() is not None

    wait_for(has_ended, seconds=600)
    finish(process)
    addresses = [ipaddress.ip_address(ip.removeprefix("::ffff:")) for ip in sockets]
    assert addresses
    assert all(address.is_loopback for address in addresses)
    record = json.loads((tmp_path / "two/training/relations/stage.json").read_text())
    assert record["processes"] == 2

    factmill.train(recipe, tmp_path / "one", data, settings=SETTINGS, device="cpu")
    one, two = (load_file(tmp_path / name / "relations.safetensors") for name in ("one", "two"))
    learnt = [each["head.bilinear.weight"].float().flatten() for each in (one, two)]
    assert torch.cosine_similarity(*learnt, dim=0) > 0.98
