"""Running the command as its own process, and harming that run's processes alone."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil


def as_from_a_terminal():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A background job inherits it ignored.


def start(*arguments, python=("-m", "factmill")):
    command = [sys.executable, *python, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return psutil.Popen(command, text=True, preexec_fn=as_from_a_terminal, **pipes)


def finish(process):
    out, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors
    return out


def family(process, title=""):
    """The process's descendants whose command line has `title` in it."""
    found = []
    with contextlib.suppress(psutil.Error):
        for child in process.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                found += [child] if title in " ".join(child.cmdline()) else []
    return found


def is_alive(process):
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_for(condition, seconds=180):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return result
