"""A whole build through the command: its rate, its memory and each stage's share.

python -m benchmarks.build INPUT [options of `factmill build`]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.processes import run_factmill

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        run = run_factmill("build", *sys.argv[1:], "--out", Path(folder, "kb"), "--quiet")
    print(run.output.partition("\nTry:")[0], run, sep="")
