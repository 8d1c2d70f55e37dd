"""Training on several of this machine's devices, with Ray Train."""

import os
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch import distributed

from factmill.pipeline.cluster import ray_session, resource
from factmill.schemas.errors import FactmillError

_OnPoint = Callable[[str, dict[str, float]], None]
_Job = Callable[[torch.device, _OnPoint], object]


@dataclass(frozen=True)
class RayTrain:
    """A launcher for `factmill.train`. Each worker gets a GPU, or an equal share of the cores."""

    workers: int

    def __post_init__(self) -> None:
        if self.workers < 1:
            raise FactmillError(f"there must be at least 1 worker, not {self.workers}")

    def __call__(self, job: _Job, device: torch.device, on_point: _OnPoint) -> None:
        with ray_session(), TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
            from ray.util.queue import Empty, Queue

            points = Queue(actor_options={"num_cpus": 0})
            work = partial(_work, job, device.type, folder, Path.cwd(), points)
            # Off the main thread, Ray Train leaves Ctrl-C to us.
            fitting = thread.submit(self._trainer(work, device, folder).fit)
            try:
                while not (fitting.done() and points.empty()):
                    with suppress(Empty):
                        point = points.get(timeout=0.5)
                        if isinstance(point, FactmillError):
                            raise point
                        on_point(*point)
            finally:
                points.shutdown(force=True)  # Workers that still run fail at their next point.
            fitting.result()

    def _trainer(self, work: Callable[[], None], device: torch.device, folder: str) -> Any:
        try:
            from ray.train import RunConfig, ScalingConfig
            from ray.train.v2._internal.callbacks.placement_group_callback import (
                PlacementGroupCleanerCallback as Cleaner,
            )
            from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer
        except ImportError as error:
            raise FactmillError("several workers need factmill's extra [train]") from error

        class Trainer(DataParallelTrainer):
            def _create_default_callbacks(self) -> Any:
                # The cleaner needs an API server, and asks any Ray on the machine for one.
                callbacks = super()._create_default_callbacks()
                return [each for each in callbacks if not isinstance(each, Cleaner)]

        kind = "GPU" if device.type == "cuda" else "CPU"
        if self.workers > resource(kind):
            raise FactmillError(f"{self.workers} workers need a {kind} each, of {resource(kind):g}")
        shares = {"CPU": resource("CPU") // self.workers, "GPU": int(kind == "GPU")}
        return Trainer(
            lambda: work(),
            scaling_config=ScalingConfig(
                num_workers=self.workers, use_gpu=kind == "GPU", resources_per_worker=shares
            ),
            run_config=RunConfig(storage_path=folder),
        )


def _work(job: _Job, device_type: str, folder: str, cwd: Path, points: Any) -> None:
    import ray.train

    os.chdir(cwd)  # A recipe's paths may be relative.
    context = ray.train.get_context()
    rank = context.get_world_rank()
    # TorchTrainer would have the workers meet at a port that is open on every interface.
    loopback = socket.if_indextoname(1)
    os.environ.update(GLOO_SOCKET_IFNAME=loopback, NCCL_SOCKET_IFNAME=loopback)
    distributed.init_process_group(
        "nccl" if device_type == "cuda" else "gloo",
        init_method=f"file://{folder}/rendezvous",
        rank=rank,
        world_size=context.get_world_size(),
    )
    try:
        job(torch.device(device_type), lambda *point: points.put(point) if rank == 0 else None)
    except FactmillError as error:
        points.put(error)
        raise
    finally:
        distributed.destroy_process_group()
