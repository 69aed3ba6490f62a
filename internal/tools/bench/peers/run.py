"""Times one peer: run.py MODULE.FUNCTION FOLDER SIZE.

The function gets the folder of files that the job shared, as a Path, and the
size. It reads its input and returns the work to time, so imports and reading
are not counted. A peer that is another program returns its seconds instead.
"""

import importlib
import json
import statistics
import sys
import time
from pathlib import Path


def batch(work, calls):
    start = time.perf_counter()
    for _ in range(calls):
        work()
    return (time.perf_counter() - start) / calls


def measure(work):
    """The rule of timeWork in measure.go."""
    last = batch(work, 1)
    if last > 2:
        return last if last > 10 else min(last, batch(work, 1))
    times, start = [], time.perf_counter()
    while len(times) < 3 or time.perf_counter() - start < 0.5:
        last = batch(work, 1 + int(0.01 / max(last, 1e-8)))
        times.append(last)
    return statistics.median_high(times)


def main():
    module, function = sys.argv[1].split(".")
    work = getattr(importlib.import_module(module), function)(Path(sys.argv[2]), int(sys.argv[3]))
    print(json.dumps({"Seconds": measure(work) if callable(work) else work}))


if __name__ == "__main__":
    main()
