"""Progress on standard error: a bar on a terminal, and now and then a line elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Protocol

_SECONDS_BETWEEN_LINES = 15


class Advance(Protocol):
    def __call__(self, items: int, work: int = 0) -> None: ...


@dataclass
class Progress:
    shown: bool
    seconds: dict[str, float] = field(default_factory=dict)
    """How long each finished stage took."""

    @contextmanager
    def stage(
        self, name: str, *, unit: str = "", total_work: int | None = None
    ) -> Iterator[Advance]:
        meter = _Meter(unit, total_work)
        if not self.shown:
            yield meter.advance
        elif sys.stderr.isatty():
            with _with_bar(name, meter) as advance:
                yield advance
        else:
            yield _with_lines(name, meter)
        self.seconds[name] = self.seconds.get(name, 0) + time.monotonic() - meter.started


class _Meter:
    def __init__(self, unit: str, total_work: int | None) -> None:
        self.unit, self.total_work = unit, total_work
        self.items = self.work = 0
        self.started = time.monotonic()

    def advance(self, items: int, work: int = 0) -> None:
        self.items += items
        self.work += work

    def __str__(self) -> str:
        elapsed = time.monotonic() - self.started
        text = f"{self.items:,} {self.unit}, {self.items / elapsed:,.1f}/s"
        if self.total_work and self.work:
            left = elapsed * max(self.total_work - self.work, 0) / self.work
            text += f", {timedelta(seconds=round(left))} left"
        return text


@contextmanager
def _with_bar(name: str, meter: _Meter) -> Iterator[Advance]:
    from rich import console, progress

    columns = "{task.description}", progress.BarColumn(), "{task.fields[figures]}"
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(name, total=meter.total_work, figures="")

        def advance(items: int, work: int = 0) -> None:
            meter.advance(items, work)
            bar.update(task, completed=meter.work, figures=str(meter))

        yield advance


def _with_lines(name: str, meter: _Meter) -> Advance:
    print(name, file=sys.stderr)
    printed = meter.started

    def advance(items: int, work: int = 0) -> None:
        nonlocal printed
        meter.advance(items, work)
        if time.monotonic() - printed > _SECONDS_BETWEEN_LINES:
            printed = time.monotonic()
            print(f"{name}: {meter}", file=sys.stderr)

    return advance
