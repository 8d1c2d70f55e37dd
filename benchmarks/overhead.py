"""The CPU time of all that is not a network, per document. A GPU cannot take this over.

    python -m benchmarks.overhead INPUT [--model small] [--documents 300]

It runs a build's reading task and model worker in this process, and takes the networks' own time
out. What is left includes small tensor operations, and caches that the networks have emptied.
"""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from itertools import islice

from factmill.kb.layers import read_part, write_part
from factmill.kb.storage import open_storage
from factmill.pipeline.batches import Batch
from factmill.pipeline.job_settings import model_settings
from factmill.pipeline.model_worker import ModelWorker, load_batch
from factmill.pipeline.reading import stage_pages
from factmill.pipeline.sources import ReadOptions, open_sources
from factmill.workers import dreeam, mention_stage, score_stage, tagger_network
from factmill.workers.batches import TokenBatch
from factmill.workers.dreeam import Dreeam, PairHead
from factmill.workers.tagger_network import TaggerHead, TaggerNetwork

seconds: Counter[str] = Counter()
_running: list[str] = []


def timed(name: str, function: Callable) -> Callable:
    """Charge a function's time to `name`, and not to the timed function that calls it."""

    def run(*arguments: object, **keywords: object) -> object:
        _running.append(name)
        start = time.process_time()
        result = function(*arguments, **keywords)
        taken = time.process_time() - start
        seconds[_running.pop()] += taken
        if _running:
            seconds[_running[-1]] -= taken
        return result

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("input")
    parser.add_argument("--model", default="small")
    parser.add_argument("--documents", type=int, default=300)
    arguments = parser.parse_args()
    for owner, attribute, name in [
        (TaggerNetwork, "forward", "networks"),
        (Dreeam, "encode", "networks"),
        (Dreeam, "pair_outputs", "networks"),
        (PairHead, "forward", "networks"),
        (TaggerHead, "same_entity", "networks"),
        (TokenBatch, "of", "input tensors"),
        (dreeam, "stack_padded", "input tensors"),
        (tagger_network, "stack_padded", "input tensors"),
        (mention_stage, "find_mentions", "pieces, tags and coreference"),
        (score_stage, "score_documents", "markers and candidates"),
    ]:
        setattr(owner, attribute, timed(name, getattr(owner, attribute)))

    with tempfile.TemporaryDirectory() as folder:
        storage, options = open_storage(folder), ReadOptions()
        settings = model_settings(arguments.model, options, None)
        [shard] = islice(open_sources(arguments.input, options)[0].shards(), 1)
        name, _, _ = timed("reading", stage_pages)(storage, shard, None, None)
        pages = read_part(storage, name)
        pages = pages.filter(pages["text"].is_valid())
        pages = pages.append_column("mentions", [[None] * len(pages)])
        write_part(storage, "batch.parquet", pages)
        count, warm_up = min(arguments.documents, len(pages)), 5
        reading = seconds["reading"] * count / len(pages)

        worker, language = ModelWorker(storage, settings, "cpu"), settings.model_config.language
        for rows in (range(warm_up), range(count)):
            seconds.clear()
            batch = Batch(name="batch.parquet", rows=rows, characters=0)
            loaded = timed("words and sentences", load_batch)(storage, language, batch)
            timed("keys and Parquet", worker.score)(loaded)

    words = sum(len(document.segments.words) for document in loaded.documents)
    print(f"{count} documents of {words / count:,.0f} words\n| Step | ms a document |\n|---|--:|")
    networks = seconds.pop("networks")
    steps = {"reading": reading, **seconds, "all these": reading + seconds.total()}
    for step, taken in (steps | {"networks": networks}).items():
        print(f"| {step} | {1000 * taken / count:,.2f} |")


if __name__ == "__main__":
    main()
