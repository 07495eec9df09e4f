#!/usr/bin/env python3
"""Measures the emulator with every check on: its speed beside Oclgrind's, and how its cost grows with size.

Times are CPU seconds, less those of a run that launches nothing. Each is the least of three runs.
Name another build's `pmpp` to compare with that too.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from measure import PMPP, Cost, measure

HERE = Path(__file__).resolve().parent
# The smaller size of each kernel, and what it counts.
KERNELS = {
    "matmul": (1 << 26, "multiply-adds"),
    "streaming": (1 << 22, "elements"),
    "divergent": (1 << 18, "threads"),
    "atomic": (1 << 21, "atomics"),
}
OCLGRIND_SIDE = 64


def least(command: list[str], folder: Path | None = None) -> Cost:
    return min((measure(command, folder=folder) for _ in range(3)), key=lambda cost: cost.cpu)


def emulate(kernel: str, size: int, grader: str = PMPP) -> Cost:
    return least([grader, "run", str(HERE / "kernels.cu"), "--", kernel, str(size)])


def oclgrind_seconds(side: int) -> float:
    matrix = f"<size={4 * side * side} float fill=1>\n"
    script = f"{HERE / 'tiled_matmul.cl'}\ntiled_matmul\n{side} {side} 1\n16 16 1\n{matrix * 3}<size=4 int>\n{side}\n"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "matmul.sim").write_text(script)
        options = ["--data-races", "--uninitialized", "--num-threads", "1"]
        return least(["oclgrind-kernel", *options, "matmul.sim"], Path(folder)).cpu


def main() -> None:
    emulate("nothing", 256)
    idle = emulate("nothing", 256)
    rates = {}
    print(f"{'kernel':10} {'millions a second':>31} {'time at 10x':>12} {'memory at 10x':>14}")
    for kernel, (size, unit) in KERNELS.items():
        small, large = emulate(kernel, size), emulate(kernel, 10 * size)
        rates[kernel] = 10 * size / (large.cpu - idle.cpu)
        time_ratio = (large.cpu - idle.cpu) / (small.cpu - idle.cpu)
        memory = f"{large.megabytes / small.megabytes:.1f}x, {large.megabytes:.0f} MB"
        print(f"{kernel:10} {rates[kernel] / 1e6:17.1f} {unit:13} {time_ratio:11.1f}x {memory:>14}")
    once, loop = (emulate(kernel, KERNELS["streaming"][0]).cpu - idle.cpu for kernel in ("streaming", "loop"))
    print(f"A loop of 2,000 of the smaller streaming launch takes {loop / once:.1f} times as long as one.")
    for other in sys.argv[1:]:
        its_idle = emulate("nothing", 256, other).cpu
        for kernel, (size, _) in KERNELS.items():
            its_rate = 10 * size / (emulate(kernel, 10 * size, other).cpu - its_idle)
            print(f"{kernel} is {rates[kernel] / its_rate:.2f} times as fast as with {other}.")
    if shutil.which("oclgrind-kernel") is None:
        raise SystemExit("Install Oclgrind to compare with it.")
    theirs = (OCLGRIND_SIDE**3 - 16**3) / (oclgrind_seconds(OCLGRIND_SIDE) - oclgrind_seconds(16))
    print(f"Oclgrind does {theirs / 1e6:.3f} million multiply-adds a second.")
    print(f"The emulator is {rates['matmul'] / theirs:.0f} times as fast.")


if __name__ == "__main__":
    main()
