"""Relation scoring beside the plain implementation, and beside the machine's peak.

    python -m benchmarks.scoring DOCRED_FILE [--model base] [--device auto] [--documents 100]

The baseline is the tests' oracle, run as the published DREEAM code runs: fp32, eager attention,
padded batches of 8 in file order. Both sides get one thread on a CPU, and include tokenising.
It needs neither Ray, DuckDB nor spaCy, nor, on JSON Lines from `factmill prepare`, ijson.
"""

import argparse
import multiprocessing
import resource
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import torch

from factmill.schemas.passages import Passage, WordMention
from factmill.training.files import load_documents
from factmill.workers.int8 import multiply
from factmill.workers.model import Model
from factmill.workers.precision import choose_device, fastest_precision
from factmill.workers.scorer import Scorer

BASELINE_BATCH = 8
BASELINE_DOCUMENTS_ON_CPU = 24
CROWD = 150


class Timing(NamedTuple):
    operations_per_second: float
    documents_per_second: float
    peak_megabytes: float


def seconds(work: Callable[[], object], device: torch.device) -> float:
    """On a CPU, CPU seconds, which other programs disturb less."""
    clock = time.process_time if device.type == "cpu" else time.perf_counter
    start = clock()
    work()
    if device.type == "cuda":
        torch.cuda.synchronize()
    return clock() - start


def peak_megabytes(device: torch.device) -> float:
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated() / 2**20
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def matrix_peak(device: torch.device) -> float:
    """Operations a second in the tuned path's number format, on the shape that suits it best."""
    precision = fastest_precision(device)
    rows = 1024 if device.type == "cpu" else 32_768
    dtype = getattr(torch, precision)
    left = (torch.randn(rows, 3072, device=device) * 30).to(dtype)
    right = (torch.randn(768, 3072, device=device) * 30).to(dtype).T
    products = [partial(torch.mm, left, right)]
    if precision == "int8":
        packed, unsigned = torch.ops.onednn.qlinear_prepack(right.T, None), left.view(torch.uint8)
        products = [partial(multiply, unsigned, 0, packed, torch.ones(768))]
        if torch.cpu.get_capabilities().get("avx512_vnni"):  # Elsewhere this one is a plain loop.
            products.append(partial(torch._int_mm, left, right))
    best = min(
        seconds(lambda product=product: [product() for _ in range(5)], device)
        for product in products * 10
    )
    return 5 * 2 * rows * 3072 * 768 / best


def operations(scorer: Scorer, passage: Passage) -> int:
    """Those of the encoder and the bilinear layer, with no padding: what any method must do."""
    config, tokens = scorer.network.encoder.config, len(scorer.mark(passage).tokens)
    per_token = config.width * (4 * config.width + 2 * config.intermediate_width + 2 * tokens)
    pairs = len(passage.entities) * (len(passage.entities) - 1)
    return 2 * (
        config.layers * tokens * per_token + pairs * scorer.network.head.bilinear.weight.numel()
    )


def time_product(model: str, device: torch.device, passages: Sequence[Passage]) -> Timing:
    scorer = Model.load(model, device=str(device)).scorer
    scorer.score(passages[:2] if device.type == "cpu" else passages)
    taken = seconds(lambda: scorer.score(passages), device)
    total = sum(operations(scorer, passage) for passage in passages)
    return Timing(total / taken, len(passages) / taken, peak_megabytes(device))


def time_baseline(model: str, device: torch.device, passages: Sequence[Passage]) -> Timing:
    from tests.oracle import Oracle

    oracle = Oracle(model, device)
    oracle(passages[:1])
    batches = [passages[i : i + BASELINE_BATCH] for i in range(0, len(passages), BASELINE_BATCH)]
    taken = seconds(lambda: [len(oracle(batch)) for batch in batches], device)
    peak, scorer = peak_megabytes(device), Model.load(model, device=str(device)).scorer
    total = sum(operations(scorer, passage) for passage in passages)
    return Timing(total / taken, len(passages) / taken, peak)


def crowd_megabytes(model: str, device: torch.device) -> float:
    """What scoring a passage with very many entities adds to the peak memory."""
    scorer = Model.load(model, device=str(device)).scorer
    words = [word for number in range(CROWD) for word in (f"Town{number}", ",")]
    entities = [[WordMention(2 * number, 2 * number + 1, "LOC")] for number in range(CROWD)]
    with open("/proc/self/clear_refs", "w") as counters:  # noqa: PTH123
        counters.write("5")  # Forget the peak that loading reached.
    before = peak_megabytes(device)
    scorer.score([Passage(words=words, sentence_starts=[0], entities=entities)])
    return peak_megabytes(device) - before


def in_new_process(function: Callable, *arguments: object):
    """So that each has its own peak memory."""
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data")
    parser.add_argument("--model", default="base")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--documents", type=int, default=100)
    arguments = parser.parse_args()
    model, device = arguments.model, choose_device(arguments.device)
    passages = [each.passage for each in load_documents(arguments.data)[: arguments.documents]]
    few = passages[:BASELINE_DOCUMENTS_ON_CPU] if device.type == "cpu" else passages

    peak = in_new_process(matrix_peak, device)
    baseline = in_new_process(time_baseline, model, device, few)
    product = in_new_process(time_product, model, device, passages)
    print(f"{model} on {device}; {fastest_precision(device)} peak {peak / 1e9:,.0f} GOP/s")
    print("| | Documents/s | Ratio | Share of peak | Peak memory |\n|---|--:|--:|--:|--:|")
    for name, timing in {"baseline": baseline, "factmill": product}.items():
        ratio = timing.operations_per_second / baseline.operations_per_second
        print(
            f"| {name} | {timing.documents_per_second:,.2f} | {ratio:.1f} "
            f"| {timing.operations_per_second / peak:.0%} | {timing.peak_megabytes:,.0f} MB |"
        )
    print(f"{CROWD} entities add {in_new_process(crowd_megabytes, model, device):,.0f} MB")


if __name__ == "__main__":
    main()
