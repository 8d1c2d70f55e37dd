"""Long-lived model actors: replaced when they die, and more of them as the cluster grows."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, Self, TypeVar

from factmill.pipeline.cluster import get
from factmill.pipeline.hardware import ACTORS_PER_GPU, Hardware, capacity
from factmill.pipeline.isolation import describe
from factmill.schemas.errors import FactmillError

Unit = TypeVar("Unit")

_MAX_FAILED_STARTS = 5
_RESIZE_SECONDS = 1.0


class ActorPool(Generic[Unit]):
    """Each actor runs one unit at a time. Its class has a `load` method, which is called first."""

    def __init__(
        self,
        actor_class: type,
        arguments: tuple[object, ...],
        submit: Callable[[Any, Unit], Any],
        device: str,
        hardware: Hardware,
        units: int,
    ) -> None:
        import ray

        # A GPU actor reserves no CPU: holding them all would starve the tasks that feed it.
        needs = (
            {"num_cpus": 0, "num_gpus": 1 / ACTORS_PER_GPU} if device == "cuda" else {"num_cpus": 1}
        )
        self._start: Callable[[], Any] = partial(
            ray.remote(actor_class).options(**needs).remote, *arguments
        )
        self._submit = submit
        self._device, self._can_grow = device, hardware.can_grow
        self._most = min(hardware.workers or units, units)
        self._loading: dict[Any, Any] = {}
        self._idle: list[Any] = []
        self._busy: dict[Any, Any] = {}
        self._failed_starts = 0
        self._resized = -_RESIZE_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        import ray

        for actor in [*self._loading.values(), *self._idle, *self._busy.values()]:
            ray.kill(actor)

    def has_room(self, running: int) -> bool:
        if not self._idle:
            self._resize()
            self._admit_loaded(timeout=0 if running else _RESIZE_SECONDS)
        return bool(self._idle)

    def submit(self, unit: Unit) -> Any:
        actor = self._idle.pop()
        reference = self._submit(actor, unit)
        self._busy[reference] = actor
        return reference

    def release(self, reference: Any, *, failed: bool) -> None:
        import ray

        actor = self._busy.pop(reference)
        if failed:  # Even if it lives: after a CUDA error, a process is of no more use.
            ray.kill(actor)
        else:
            self._idle.append(actor)

    def _resize(self) -> None:
        if time.monotonic() - self._resized < _RESIZE_SECONDS:
            return
        self._resized = time.monotonic()
        wanted = capacity(self._device)
        if self._can_grow:  # Actors that wait for room are what makes the autoscaler add nodes.
            wanted += max(wanted, 1)
        for _ in range(min(wanted, self._most) - len(self._loading) - len(self._busy)):
            actor = self._start()
            self._loading[actor.load.remote()] = actor

    def _admit_loaded(self, timeout: float) -> None:
        import ray

        for reference in ray.wait(list(self._loading), timeout=timeout)[0]:
            actor = self._loading.pop(reference)
            try:
                get(reference)
            except ray.exceptions.RayError as error:
                ray.kill(actor)
                self._failed_starts += 1
                if self._failed_starts > _MAX_FAILED_STARTS + len(self._loading) + len(self._busy):
                    raise FactmillError(f"the model cannot be loaded: {describe(error)}") from error
            else:
                self._failed_starts = 0
                self._idle.append(actor)
