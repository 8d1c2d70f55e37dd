"""The command on the example dump: its sockets, and being killed. FACTMILL_KILLS sets how often."""

import contextlib
import ipaddress
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest

import factmill
from tests.pipeline.processes import family, finish, is_alive, start, wait_for
from tests.pipeline.wiki import contents, rows

EXAMPLE = Path(__file__).parents[2] / "examples/wiki.xml"
KILLS = int(os.environ.get("FACTMILL_KILLS", "3"))
VICTIMS = {
    "driver": [None],
    "actor": ["ray::ModelWorker.load", "ray::ModelWorker.load_and_score"],
    "task": ["ray::_shards", "ray::stage_pages", "ray::plan", "ray::write_generation"],
}


class Unbroken(NamedTuple):
    kb: Path
    seconds: float
    summary: str
    addresses: set
    commands: set


def start_build(kb, *options):
    return start("build", EXAMPLE, "--out", kb, "--model", "small", *options)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    factmill.Extractor.load("small").model.folder.download()
    kb, began = tmp_path_factory.mktemp("unbroken") / "kb", time.monotonic()
    build, addresses, commands = start_build(kb, "--workers", "1"), set(), set()
    while build.poll() is None:
        for process in [build, *family(build)]:
            with contextlib.suppress(psutil.Error):
                commands.add(" ".join(process.cmdline()))
                ends = [
                    end for each in process.net_connections() for end in (each.laddr, each.raddr)
                ]
                addresses |= {end.ip.removeprefix("::ffff:") for end in ends if end}
        time.sleep(0.2)
    return Unbroken(kb, time.monotonic() - began, finish(build), addresses, commands)


def test_the_example_gives_facts_with_evidence(unbroken):
    assert ("Ada Lovelace", "London") in rows(
        unbroken.kb, "select subject, object from facts where relation = 'place of birth'"
    )
    assert rows(unbroken.kb, "from facts anti join evidence using (fact_id)") == []
    for table, column in {"evidence": "sentence", "mentions": "text"}.items():
        query = f"select d.text, start_char, end_char, t.{column} from {table} t "
        query += "join documents d using (doc_id)"
        assert all(text[start:end] == cut for text, start, end, cut in rows(unbroken.kb, query))
    assert "1 × disambiguation page" in unbroken.summary
    assert "Try: factmill query" in unbroken.summary


def test_a_local_run_keeps_to_loopback(unbroken):
    assert unbroken.addresses
    assert all(ipaddress.ip_address(address).is_loopback for address in unbroken.addresses)
    assert any("raylet" in command for command in unbroken.commands)
    assert not any("dashboard/dashboard.py" in command for command in unbroken.commands)


@pytest.mark.parametrize("command", [["query", "from facts limit 1"], ["status"]])
def test_reading_a_kb_loads_neither_torch_nor_ray(unbroken, command):
    arguments = [command[0], str(unbroken.kb), *command[1:]]
    script = (
        f"import sys; from factmill.cli.main import main; assert main({arguments}) == 0;"
        "assert not {'torch', 'ray'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def kill(build, victim, chance, seconds):
    """Whether it hit: a task can be over before it is seen."""
    if victim == "driver":
        time.sleep(chance.uniform(0.05, 0.8) * seconds)
        targets = [build]
    else:
        title = chance.choice(VICTIMS[victim])
        wait_for(lambda: family(build, title) or build.poll() is not None)
        targets = family(build, title)
        time.sleep(chance.uniform(0, 0.3 if victim == "actor" else 0.02))
    if not targets or build.poll() is not None:
        return False
    with contextlib.suppress(psutil.NoSuchProcess):
        chance.choice(targets).kill()
        return True
    return False


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_killed_build_ends_as_an_unbroken_one(unbroken, tmp_path, seed):
    victim, chance = list(VICTIMS)[seed % len(VICTIMS)], random.Random(seed)
    for attempt in range(10):
        build = start_build(kb := tmp_path / str(attempt))
        if kill(build, victim, chance, unbroken.seconds):
            break
        finish(build)
    else:
        pytest.fail(f"no {victim} was ever hit")
    if victim == "driver":
        build.wait()
        build = start_build(kb)
    finish(build)
    assert contents(kb) == contents(unbroken.kb)
    assert factmill.open(kb).generation.counts == factmill.open(unbroken.kb).generation.counts
    assert not (kb / "work").exists()


def test_ctrl_c_leaves_no_process_and_keeps_the_work(unbroken, tmp_path):
    build = start_build(tmp_path, "--workers", "1")
    wait_for(lambda: list(tmp_path.glob("layers/scores/*/*.parquet")))
    everyone = family(build)
    os.killpg(build.pid, signal.SIGINT)
    _, errors = build.communicate(timeout=60)
    assert (build.returncode, errors.splitlines()[-1]) == (130, "factmill: interrupted")
    assert "Traceback" not in errors
    wait_for(lambda: not any(map(is_alive, everyone)), 10)

    assert "31 for the models" not in finish(start_build(tmp_path))
    assert contents(tmp_path) == contents(unbroken.kb)
