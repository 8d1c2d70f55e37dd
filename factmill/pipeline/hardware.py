"""Where a job runs, and how many model workers fit there."""

from dataclasses import dataclass

from factmill.pipeline.cluster import get, resource
from factmill.schemas.errors import FactmillError

# Much of an actor's work is on the CPU, so one alone cannot keep a GPU busy.
ACTORS_PER_GPU = 4
_BYTES_PER_ACTOR = 1.5 * 2**30


@dataclass(frozen=True, kw_only=True)
class Hardware:
    address: str | None = None
    device: str = "auto"
    workers: int | None = None

    def __post_init__(self) -> None:
        if self.device not in ("auto", "cpu", "cuda"):
            raise FactmillError(f"the device must be auto, cpu or cuda, not {self.device!r}")
        if self.workers is not None and self.workers < 1:
            raise FactmillError(f"there must be at least 1 worker, not {self.workers}")

    @property
    def can_grow(self) -> bool:
        return self.address is not None


def choose_device(hardware: Hardware) -> str:
    """By what the cluster has. One that can grow may get its GPUs later."""
    if hardware.device == "auto":
        return "cuda" if resource("GPU") and _torch_can_use_gpus() else "cpu"
    if hardware.device == "cuda" and not hardware.can_grow and not resource("GPU"):
        raise FactmillError("this machine has no GPU: use the device 'auto' or 'cpu'")
    return hardware.device


def _torch_can_use_gpus() -> bool:
    """Ray also counts GPUs that torch has no support or no driver for."""
    import ray

    def check() -> bool:
        import torch

        return torch.cuda.is_available()

    return bool(get(ray.remote(check).options(num_cpus=0, num_gpus=1 / ACTORS_PER_GPU).remote()))


def capacity(device: str) -> int:
    """How many actors the cluster can hold now."""
    if device == "cuda":
        return int(resource("GPU")) * ACTORS_PER_GPU
    return int(min(resource("CPU"), max(1, resource("memory") // _BYTES_PER_ACTOR)))
