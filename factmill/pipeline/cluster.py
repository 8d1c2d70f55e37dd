"""Starting Ray on this machine alone, or joining a cluster. Ray is imported only when needed."""

import logging
import os
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar
from unittest import mock

from factmill.schemas.errors import FactmillError

Result = TypeVar("Result")

_OBJECT_STORE_BYTES_PER_CPU = 100 << 20
_PASS_RETRIES = 3
_TOKEN = secrets.token_hex(32)  # One for the process, because Ray remembers it.


@contextmanager
def loopback_only() -> Iterator[None]:
    """Within this block, a Ray that is started listens on and connects to loopback alone.

    By default Ray listens on every interface, and its API server asks the AWS, Azure and GCP
    metadata addresses about the machine, even with the dashboard and usage statistics off.
    """
    environment = {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": _TOKEN,
    }
    with mock.patch.dict(os.environ, environment):
        from ray._private import node, ray_constants

        with (
            mock.patch.object(node.Node, "start_api_server", lambda *_, **__: None),
            # The caller may have imported Ray, which reads these settings only then.
            mock.patch.multiple(
                ray_constants, ENABLE_RAY_CLUSTER=False, RAY_ENABLE_UV_RUN_RUNTIME_ENV=False
            ),
        ):
            yield


@contextmanager
def ray_session(address: str | None = None) -> Iterator[None]:
    """Use the caller's Ray, else join the cluster at `address`, else start a private one."""
    with ExitStack() as stack:
        if address is None and not _is_connected():
            stack.enter_context(loopback_only())
        import ray

        if not ray.is_initialized():
            stack.callback(ray.shutdown)
            _connect(address)
        yield


def _is_connected() -> bool:
    return "ray" in sys.modules and bool(sys.modules["ray"].is_initialized())


def _connect(address: str | None) -> None:
    import ray

    quiet: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.ERROR}
    if address is None:
        ray.init(
            address="local",
            include_dashboard=False,
            resources={"TPU": 0},  # Else Ray asks GCP's metadata address for TPUs.
            object_store_memory=_OBJECT_STORE_BYTES_PER_CPU * min(os.cpu_count() or 1, 16),
            **quiet,
        )
        return
    if address in ("", "local"):  # These would start a Ray with its defaults.
        raise FactmillError("leave the address out to run on this machine")
    try:
        ray.init(address=address, **quiet)
    except (ConnectionError, ValueError, ray.exceptions.RayError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise FactmillError(f"cannot join the Ray cluster at {address}: {cause}") from error


def resource(name: str) -> float:
    """How much of a resource, such as "CPU", the cluster has now."""
    import ray

    return float(ray.cluster_resources().get(name, 0))


def run_pass(function: Callable[..., Result], *arguments: object) -> Result:
    """Run a corpus-wide pass as one task, on the node with the most memory. Without Ray, here."""
    if not _is_connected():
        return function(*arguments)
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    nodes = [node for node in ray.nodes() if node["Alive"]]
    largest = max(
        nodes, key=lambda node: ("CPU" in node["Resources"], node["Resources"].get("memory", 0))
    )
    there = NodeAffinitySchedulingStrategy(largest["NodeID"], soft=True)
    task = ray.remote(function).options(scheduling_strategy=there, max_retries=_PASS_RETRIES)
    result: Result = get(task.remote(*arguments))
    return result


def get(reference: Any) -> Any:
    """A task's result. An error that the user can mend is raised as it was in the task."""
    import ray

    try:
        return ray.get(reference)
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, FactmillError | OSError):
            raise error.cause from None
        raise
