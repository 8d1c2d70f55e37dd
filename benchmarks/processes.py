"""Timing the `factmill` command, with the memory of all its processes together."""

import contextlib
import subprocess
import sys
import time
from dataclasses import dataclass

import psutil

_SAMPLE_SECONDS = 1.0


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:,.1f} s, peak {self.peak_bytes / 1e9:.2f} GB"


def run_factmill(*arguments: object) -> Run:
    """Memory is the proportional set size, so pages that processes share count once."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "factmill", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    while True:
        try:
            output, _ = process.communicate(timeout=_SAMPLE_SECONDS)
            break
        except subprocess.TimeoutExpired:
            peak = max(peak, _memory(process.pid))
    if process.returncode:
        raise SystemExit(process.returncode)
    return Run(time.perf_counter() - start, peak, output)


def _memory(pid: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total
