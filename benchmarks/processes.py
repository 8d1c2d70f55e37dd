"""Timing the `factmill` command, with the memory of all its processes together."""

import contextlib
import math
import subprocess
import sys
import time
from dataclasses import dataclass

import psutil

_SAMPLE_SECONDS = 1.0


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    memory: list[int]
    """In bytes, about once a second."""
    output: str

    @property
    def peak_bytes(self) -> int:
        return max(self.memory, default=0)

    def __str__(self) -> str:
        return f"{self.seconds:,.1f} s, peak {self.peak_bytes / 1e9:.2f} GB"


def run_factmill(*arguments: object, kill_after: float = math.inf) -> Run:
    """Memory is the proportional set size, so pages that processes share count once."""
    start, memory, cpu_seconds = time.perf_counter(), [], {}
    command = [sys.executable, "-m", "factmill", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    output = ""
    while process.returncode is None:
        try:
            output, _ = process.communicate(timeout=_SAMPLE_SECONDS)
            if process.returncode:
                raise SystemExit(process.returncode)
        except subprocess.TimeoutExpired:
            memory.append(_sample(process.pid, cpu_seconds))
            if time.perf_counter() - start > kill_after:
                process.kill()
                process.wait()
    return Run(time.perf_counter() - start, sum(cpu_seconds.values()), memory, output)


def _sample(pid: int, cpu_seconds: dict[int, float]) -> int:
    """Note each process's CPU time so far, and return their memory."""
    total = 0
    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                cpu_seconds[process.pid] = sum(process.cpu_times()[:2])
                total += process.memory_full_info().pss
    return total
