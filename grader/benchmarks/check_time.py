#!/usr/bin/env python3
"""Times a check of each reference solution on the emulator, with an empty cache, against `nvcc -c` on the same file.

Name exercises to time only those.
"""

import statistics
import sys
import tempfile

from definitions import definitions
from measure import PMPP, measure


def main() -> None:
    ratios = []
    print(f"{'exercise':18} {'nvcc -c':>8} {'check':>8} {'ratio':>6} {'MB':>5}")
    for name, definition in definitions().items():
        if sys.argv[1:] and name not in sys.argv[1:]:
            continue
        file = str(definition.solution())
        with tempfile.TemporaryDirectory() as folder:
            nvcc = measure(["nvcc", "-arch=sm_80", "-c", file, "-o", f"{folder}/file.o"])
            check = measure([PMPP, "check", file, "--device", "emulator"], {"PMPP_CACHE": folder})
        ratios.append(check.wall / nvcc.wall)
        print(f"{name:18} {nvcc.wall:7.2f}s {check.wall:7.2f}s {ratios[-1]:6.2f} {check.megabytes:5.0f}")
    print(f"median ratio {statistics.median(ratios):.2f}, highest {max(ratios):.2f}")


if __name__ == "__main__":
    main()
