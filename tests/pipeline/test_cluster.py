"""Two Ray nodes and an S3 server, all on loopback, and the cluster file."""

import subprocess
import sys
import uuid
from pathlib import Path

import psutil
import pytest
import torch
import yaml
from huggingface_hub import constants as hub

import factmill
from factmill.kb import s3
from factmill.kb.storage import open_storage
from factmill.pipeline.cluster import loopback_only, ray_session
from factmill.pipeline.hardware import Hardware, choose_device
from tests.pipeline.processes import family, finish, start, wait_for
from tests.pipeline.wiki import ARTICLES, contents, rows, write_dump

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def s3_server(tmp_path_factory):
    command = [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", "0"]
    server = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        [listening] = wait_for(
            lambda: [c for c in server.net_connections() if c.status == "LISTEN"]
        )
        with pytest.MonkeyPatch.context() as patch:
            for name, value in {
                "AWS_ENDPOINT_URL": f"http://127.0.0.1:{listening.laddr.port}",
                "AWS_ACCESS_KEY_ID": "test",
                "AWS_SECRET_ACCESS_KEY": "test",
                "AWS_DEFAULT_REGION": "us-east-1",
                "AWS_EC2_METADATA_DISABLED": "true",
                "XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache")),
            }.items():
                patch.setenv(name, value)
            patch.setenv("HF_HOME", hub.HF_HOME)
            s3._client.cache_clear()
            s3._client().create_bucket(Bucket="corpus")
            yield
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def url(s3_server):
    return f"s3://corpus/{uuid.uuid4().hex}/kb"


NODE = {"num_cpus": 1, "resources": {"TPU": 0}}


@pytest.fixture
def cluster():
    with loopback_only():
        from ray.cluster_utils import Cluster

        nodes = Cluster(initialize_head=True, head_node_args=NODE | {"include_dashboard": False})
        try:
            yield nodes
        finally:
            nodes.shutdown()


def test_losing_a_node_with_the_kb_on_s3(url, cluster, inline, tmp_path):
    example, second = ROOT / "examples/wiki.xml", cluster.add_node(**NODE)
    raylet = psutil.Process(second.all_processes["raylet"][0].process.pid)
    build = start("build", example, "--out", url, "--model", "small", "--address", cluster.address)
    wait_for(lambda: family(raylet, "ray::ModelWorker.load_and_score") or build.poll() is not None)
    assert build.poll() is None, build.communicate()
    cluster.remove_node(second, allow_graceful=False)
    finish(build)

    inline.build(example, tmp_path)
    assert contents(url) == contents(tmp_path)


def test_a_gpu_node_that_joins_later_is_used_and_fed(cluster, tmp_path):
    options = ["--model", "small", "--address", cluster.address, "--device", "cuda"]
    script = (
        "from factmill.pipeline import scoring; from tests.pipeline import faults;"
        "scoring.ModelWorker = faults.WorkerOnAPretendGpu; import factmill.__main__"
    )
    (text := tmp_path / "grieg.txt").write_text("Grieg was born in Bergen.")
    build = start("build", text, "--out", tmp_path / "kb", *options, python=["-c", script])
    assert "extracting\n" in iter(build.stderr.readline, "")
    cluster.add_node(**NODE, num_gpus=1)
    finish(build)
    assert rows(tmp_path / "kb", "select object from facts where relation_id = 'P19'") == [
        ("Bergen",)
    ]


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a GPU that torch cannot use")
def test_a_gpu_that_torch_cannot_use_is_passed_over(cluster):
    cluster.add_node(**NODE, num_gpus=1)
    with ray_session(cluster.address):
        assert choose_device(Hardware(address=cluster.address)) == "cpu"


def test_update_and_rollback_on_s3(url, inline, tmp_path):
    inline.build(write_dump(tmp_path / "dump.xml", ARTICLES), url)
    before = contents(url)
    inline.update(url, write_dump(tmp_path / "dump.xml", {1: ARTICLES[1]}), prune=True)
    assert len(contents(url)["documents"]) == 1
    factmill.rollback(url)
    assert contents(url) == before
    assert not open_storage(url).sizes("work")


def test_a_commit_on_s3_is_conditional(url):
    storage = open_storage(url)
    storage.replace("manifest.json", b"1", expected=None)
    for stale in (None, b"0"):
        with pytest.raises(factmill.FactmillError, match="another process"):
            storage.replace("manifest.json", b"2", expected=stale)
    with pytest.raises(factmill.FactmillError, match="another process"):
        storage._put("manifest.json", b"2", '"the etag of a moment ago"')
    assert storage.read("manifest.json") == b"1"


def test_the_lock_on_s3_refuses_a_live_writer_and_outlasts_no_dead_one(url, monkeypatch):
    monkeypatch.setattr(s3, "LEASE_SECONDS", 3)
    storage = open_storage(url)
    with storage.lock(), pytest.raises(factmill.FactmillError, match="another process"):
        storage.lock().__enter__()
    storage.replace("writer.lock", b"left by a dead writer", expected=None)
    with storage.lock():
        assert storage.read("writer.lock") != b"left by a dead writer"
    assert storage.is_unused()


def test_the_cluster_file_is_valid_and_closed():
    from ray.autoscaler._private.util import prepare_config, validate_config

    config = prepare_config(yaml.safe_load((ROOT / "ray_cluster.yaml").read_text()))
    validate_config(config)
    assert set(config["available_node_types"]) == {"head", "cpu", "gpu"}
    # Ray makes a group, with SSH open to all, for each node type that names none.
    assert all(
        each["node_config"]["SecurityGroupIds"] for each in config["available_node_types"].values()
    )
    for role in ("head", "worker"):
        setup, starts = (
            " ".join(config[f"{role}_setup_commands"]),
            config[f"{role}_start_ray_commands"],
        )
        assert "RAY_AUTH_MODE=token" in setup
        assert "ray-wheels" not in setup
        assert all(each.startswith(". ~/factmill/environment") for each in starts)
        assert "0.0.0.0" not in " ".join(starts)
