"""Running units of work so that an item which kills its worker costs that item alone."""

import faulthandler
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeVar

from factmill.pipeline.cluster import get
from factmill.schemas.errors import FactmillError

TRIES_ALONE = 3
_MAX_FAILURES_IN_A_ROW = 60


class Divisible(Protocol):
    def halves(self) -> Sequence[Self]:
        """Two units with this one's items, or none if it has only one."""


Unit = TypeVar("Unit", bound=Divisible)
Submitted = TypeVar("Submitted", contravariant=True)


class Workers(Protocol[Submitted]):
    def has_room(self, running: int) -> bool: ...

    def submit(self, unit: Submitted) -> Any:
        """Start a unit, and return the reference to its result."""

    def release(self, reference: Any, *, failed: bool) -> None: ...


@dataclass(frozen=True)
class Outcome(Generic[Unit]):
    unit: Unit
    result: Any = None
    failure: str | None = None
    """Why the unit's one item was given up."""


def run_isolating(units: Iterable[Unit], workers: Workers[Unit]) -> Iterator[Outcome[Unit]]:
    """Run each unit, taking the next only when a worker has room. Halve those that fail."""
    import ray

    fresh = ((unit, 0) for unit in units)
    waiting: deque[tuple[Unit, int]] = deque()
    running: dict[Any, tuple[Unit, int]] = {}
    failures_in_a_row = 0
    while True:
        if not waiting and (upcoming := next(fresh, None)):
            waiting.append(upcoming)
        if not waiting and not running:
            return
        if waiting and workers.has_room(len(running)):
            attempt = waiting.popleft()
            running[workers.submit(attempt[0])] = attempt
            continue
        for reference in ray.wait(list(running), timeout=0.05)[0]:
            unit, failures = running.pop(reference)
            try:
                outcome = Outcome(unit, result=get(reference))
            except ray.exceptions.RayError as error:
                outcome = Outcome(unit, failure=describe(error))
            workers.release(reference, failed=outcome.failure is not None)
            failures_in_a_row = failures_in_a_row + 1 if outcome.failure else 0
            if failures_in_a_row > _MAX_FAILURES_IN_A_ROW + len(running):
                raise FactmillError(f"workers fail whatever they are given: {outcome.failure}")
            retries = _retries(unit, failures + 1) if outcome.failure else []
            waiting.extend(retries)
            if not retries:
                yield outcome


def _retries(unit: Unit, failures: int) -> list[tuple[Unit, int]]:
    # A first failure is more often a lost machine than a bad item.
    if failures > 1 and (halves := unit.halves()):
        return [(half, 1) for half in halves]
    return [(unit, failures)] if failures <= TRIES_ALONE else []


def describe(error: Exception) -> str:
    cause = getattr(error, "cause", None)
    return repr(cause) if isinstance(cause, Exception) else "the worker died or hung"


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """End this process if the block takes too long, even inside C code: a hang becomes a crash."""
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
