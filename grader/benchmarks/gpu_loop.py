#!/usr/bin/env python3
"""Measures how long `check` and `bench` of each reference solution take on a GPU, with two cores and an empty cache.

A machine with more cores measures several at once, each on a pair of its own. They share the GPU, which only slows them.
"""

import argparse
import math
import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from queue import Queue

from definitions import definitions
from measure import PMPP

COMMANDS = {"check": ["check", "--device", "gpu"], "bench": ["bench"]}


def seconds(command: list[str], cores: str, cache: str, limit: float) -> float:
    """Infinite if it is stopped at the limit."""
    started = time.monotonic()
    limited = ["timeout", str(limit), "taskset", "--cpu-list", cores, PMPP, *command]
    done = subprocess.run(limited, env=os.environ | {"PMPP_CACHE": cache}, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 124):
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return time.monotonic() - started if done.returncode == 0 else math.inf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="all of them, if none is named")
    parser.add_argument("--limits", type=float, nargs=2, default=(600, 600), help="seconds for a check and for a bench")
    arguments = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    pairs: Queue[str] = Queue()
    for first, second in zip(cores[::2], cores[1::2], strict=False):
        pairs.put(f"{first},{second}")

    def measure(name: str) -> list[float]:
        pair, source = pairs.get(), str(definitions()[name].solution())
        try:
            times = []
            for command, limit in zip(COMMANDS.values(), arguments.limits, strict=True):
                with tempfile.TemporaryDirectory() as cache:
                    times.append(seconds([*command, source], pair, cache, limit))
        finally:
            pairs.put(pair)
        print(f"{name:20} {times[0]:6.1f} {times[1]:6.1f}", flush=True)
        return times

    with ThreadPoolExecutor(pairs.qsize()) as threads:
        rows = list(threads.map(measure, arguments.exercises or definitions()))
    for command, times in zip(COMMANDS, zip(*rows, strict=True), strict=True):
        print(f"The median {command} takes {statistics.median(times):.1f} s.")


if __name__ == "__main__":
    main()
