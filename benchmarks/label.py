"""`factmill label` across a kill: its rate, its size, and its memory as it goes.

python -m benchmarks.label SECONDS_BEFORE_THE_KILL FOLDER INPUT [options of `factmill label`]
"""

import sys
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from benchmarks.processes import run_factmill

if __name__ == "__main__":
    seconds, folder, *arguments = sys.argv[1:]
    command = "label", *arguments, "--out", folder
    runs = [run_factmill(*command, kill_after=float(seconds)), run_factmill(*command)]
    for name, run in zip(("killed", "resumed"), runs, strict=True):
        fifths = (f"{max(part) / 1e9:.2f}" for part in np.array_split(run.memory, 5))
        print(f"{name}: {run.seconds:,.0f} s; peak GB in each fifth: {', '.join(fifths)}")
    rows = pq.read_table([*Path(folder).glob("*.parquet")], columns=["input_key", "text_key"])
    texts, cpu = len(rows["input_key"].unique()), sum(run.cpu_seconds for run in runs)
    repeats = len(rows) - len(rows.group_by(rows.column_names).aggregate([]))
    print(f"{runs[1].output}{texts:,} texts in {len(rows):,} passages, {repeats} repeated")
    print(f"{texts / cpu:,.1f} texts per CPU second")
