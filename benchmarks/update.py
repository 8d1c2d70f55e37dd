"""An update's cost beside a build's, on real leads.

python -m benchmarks.update LEADS.jsonl.gz FOLDER [--documents 20000] [--model small]
"""

import argparse
import gzip
import json
from itertools import islice
from pathlib import Path

from benchmarks.processes import run_factmill

CHANGE_EVERY = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("leads")
    parser.add_argument("folder", type=Path, help="a new folder, which keeps the corpus and the KB")
    parser.add_argument("--documents", type=int, default=20_000)
    parser.add_argument("--model", default="small")
    arguments = parser.parse_args()
    with gzip.open(arguments.leads) as lines:
        records = list(map(json.loads, islice(lines, arguments.documents)))
    arguments.folder.mkdir()
    corpus, kb = arguments.folder / "corpus.jsonl", arguments.folder / "kb"

    corpus.write_text("\n".join(map(json.dumps, records)))
    build = run_factmill("build", corpus, "--out", kb, "--model", arguments.model)
    print(f"{build.output}build: {build}\n", flush=True)
    for record in records[::CHANGE_EVERY]:
        record["text"] += " It was described in a survey of 2019."
    corpus.write_text("\n".join(map(json.dumps, records)))
    for name in ("1% changed", "nothing changed"):
        update = run_factmill("update", kb, corpus, "--prune", "--quiet")
        share = update.seconds / build.seconds
        print(f"{update.output}{name}: {update}, {share:.1%} of the build\n", flush=True)


if __name__ == "__main__":
    main()
