#!/usr/bin/env python3
"""Grades a generated Canvas class, killing and restarting the run half-way, and compares it with single checks.

It fails unless the gradebook holds exactly the expected marks. Times mean something only on an idle machine.
"""

import argparse
import csv
import itertools
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

from measure import PMPP, ROOT

EXERCISES = ["vectoradd", "transpose", "vectorsum"]
# Out of 20 files. What each does is put at the start of the reference's solve.
KINDS = {"right": 15, "wrong": 3, "hanging": 1, "missing": 1}
OPENINGS = {"right": "", "wrong": "return;", "hanging": "for (volatile bool spins = true; spins;) {}"}
NAMES = ["{}.cu", "{}.cu", "{}.CU", "{} (1).cu", "{}.cu.txt", "{}-2.cu", "lab3_{}_final.cu"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "latin-1"]
# How many single checks are timed for each exercise, before the run, at the kill and after it.
SAMPLES = {"right": 4, "wrong": 1, "hanging": 1}
UNUSED_NUMBERS = itertools.count(100_000)


def source(exercise: str, kind: str, number: int) -> str:
    text = next(ROOT.glob(f"solutions/*/{exercise}.cu")).read_text()
    body = text.index("{", text.index("void solve(")) + 1
    own = f"// Résumé of Student {number:03}\n__device__ int student = {number};\n"
    return own + text[:body] + OPENINGS[kind] + text[body:]


def write_class(download: Path, size: int) -> tuple[dict[str, str], Counter[tuple[str, str]]]:
    """Gives each student's expected mark, and how many files there are of each exercise and kind."""
    chance = random.Random(1)
    deck = list(Counter(KINDS).elements())
    kinds = [kind for _ in range(size) for kind in chance.sample(deck, len(deck))]
    marks: dict[str, str] = {}
    counts: Counter[tuple[str, str]] = Counter()
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, size + 1):
            owner = f"student{number:03}_{number}_{9000 + number}_"
            archive.writestr(owner + "report.pdf", "")
            own = {exercise: kinds.pop() for exercise in EXERCISES}
            marks[str(number)] = str(list(own.values()).count("right"))
            for exercise, kind in own.items():
                if kind != "missing":
                    counts[exercise, kind] += 1
                    text = source(exercise, kind, number).replace("\n", chance.choice(["\n", "\r\n"]))
                    name = chance.choice(NAMES).format(chance.choice([exercise, exercise.title()]))
                    archive.writestr(owner + name, text.encode(chance.choice(ENCODINGS), "replace"))
    return marks, counts


def single_check_seconds(pmpp: Path, folder: Path, exercise: str, kind: str) -> float:
    """The mean time of `pmpp check` on one core, with the others idle, for a file that is not in the cache."""
    core = str(min(os.sched_getaffinity(0)))
    file = folder / f"{exercise}.cu"
    times = []
    for _ in range(SAMPLES[kind]):
        file.write_text(source(exercise, kind, next(UNUSED_NUMBERS)))
        start = time.monotonic()
        command = ["taskset", "-c", core, str(pmpp), "check", str(file), "--device", "emulator"]
        done = subprocess.run(command, capture_output=True, check=False)
        times.append(time.monotonic() - start)
        if done.returncode != (0 if kind == "right" else 1):
            sys.exit(f"the {kind} {exercise} gave exit code {done.returncode}")
    return statistics.mean(times)


def grade(command: list[str | Path], out: Path, kill_after: int | None) -> int:
    """Gives the most memory, in KiB, that the process which leads the run has held."""
    peak = 0
    with subprocess.Popen(command) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max([peak] + [int(line.split()[1]) for line in status.splitlines() if line.startswith("VmHWM")])
            if kill_after is not None and len(list(out.glob("state/tasks/*.record"))) >= kill_after:
                process.kill()
            time.sleep(0.2)
    return peak


def stolen_seconds() -> float:
    """How long, added over all cores, a virtual machine's host has run something else while this one had work."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int)
    parser.add_argument("--pmpp", type=Path, default=Path(PMPP))
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the class and its marks")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary) / "class"
        folder.mkdir()
        os.environ.update(PMPP_CACHE=f"{temporary}/cache", TMPDIR=temporary)
        os.chmod(temporary, 0o711)
        expected, counts = write_class(folder / "class.zip", arguments.students)
        (folder / "rubric.toml").write_text(f"total = {len(EXERCISES)}\nexercises = {EXERCISES}\n")

        def time_singly() -> float:
            return sum(count * single_check_seconds(arguments.pmpp, folder, *what) for what, count in counts.items())

        out = folder / "marks"
        command = [arguments.pmpp, "grade", folder / "class.zip", "--out", out, "--rubric", folder / "rubric.toml"]
        # A shared machine's speed drifts, so the single checks are timed around each half of the run.
        estimates = [time_singly()]
        peak, together, stolen = 0, 0.0, 0.0
        for kill_after in (counts.total() // 2, None):
            start, stolen_before = time.monotonic(), stolen_seconds()
            peak = max(peak, grade(command, out, kill_after))
            together += time.monotonic() - start
            stolen += stolen_seconds() - stolen_before
            estimates.append(time_singly())
        singly = statistics.mean(estimates)
        with open(out / "gradebook.csv", newline="", encoding="utf-8-sig") as gradebook:
            marks = {row[1]: row[3] for row in list(csv.reader(gradebook))[2:]}

    cores = len(os.sched_getaffinity(0))
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"\n{arguments.students} students, {counts.total()} files, {cores} cores")
    spread = f"{min(estimates) / cores:.1f} to {max(estimates) / cores:.1f}"
    print(f"single checks / cores  {singly / cores:.1f} s, the mean of estimates from {spread}")
    print(f"pmpp grade             {together:.1f} s, {together * cores / singly:.2f} times that")
    print(f"taken by the host      {stolen / together / (os.cpu_count() or cores):.0%} of the cores' time in that run")
    print(
        f"memory                 {peak / 1024:.0f} MiB to lead the run, {largest / 1024:.0f} MiB in the largest process"
    )
    if marks != expected:
        sys.exit(f"wrong marks: {sorted(set(marks.items()) ^ set(expected.items()))}")
    print("marks                  exactly as expected")


if __name__ == "__main__":
    main()
