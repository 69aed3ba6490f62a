"""Times one peer: run.py MODULE.FUNCTION FOLDER SIZE.

The function gets the folder of files that the job shared, as a Path, and the
size. It reads its input and returns the work to time, so imports and reading
are not counted, nor is compiling, which it may provoke on other input. A peer
that times itself returns the seconds of its first call instead, and one that is
not installed returns None.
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
    cold = last = batch(work, 1)
    if cold >= 2:
        return {"Cold": cold}
    times, start = [], time.perf_counter()
    while not times or time.perf_counter() - start < 0.2:
        last = batch(work, 1 + int(0.01 / max(last, 1e-8)))
        times.append(last)
    return {"Cold": cold, "Warm": statistics.median_high(times)}


def main():
    module, function = sys.argv[1].split(".")
    work = getattr(importlib.import_module(module), function)(Path(sys.argv[2]), int(sys.argv[3]))
    print(json.dumps(measure(work) if callable(work) else {"Cold": work or 0}))


if __name__ == "__main__":
    main()
