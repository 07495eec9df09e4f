#!/usr/bin/env python3
"""Grades a generated class and one of ten times its size, with the search for copies, and compares their costs.

It fails unless every mark is as expected, the larger takes at most 11 times as long, and no process needs 1 GB.
"""

import argparse
import csv
import json
import sys
import tempfile
import zipfile
from pathlib import Path

from disguises import disguised
from measure import PMPP, ROOT, Cost, measure

MOST_RATIO = 11
MOST_MEGABYTES = 1000


def grade_class(folder: Path, size: int, exercises: list[str], sharing: int) -> Cost:
    """One file in five does nothing. All are disguised copies of the reference, which gives the search most to do."""
    expected = {}
    with zipfile.ZipFile(folder / f"{size}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for student in range(size):
            author = student // sharing
            expected[str(1000 + student)] = "0" if author % 5 == 4 else "100"
            for exercise in exercises:
                text = disguised(next(ROOT.glob(f"solutions/*/{exercise}.cu")).read_text(), author)
                body = text.index("{", text.index("void solve(")) + 1
                text = text[:body] + ("return;" if author % 5 == 4 else "") + text[body:]
                archive.writestr(f"student{student}_{1000 + student}_{9000 + student}_{exercise}.cu", text)
    out = folder / f"marks{size}"
    cost = measure([PMPP, "grade", str(folder / f"{size}.zip"), "--out", str(out)], {"PMPP_CACHE": f"{out}.cache"})
    with open(out / "gradebook.csv", newline="", encoding="utf-8-sig") as gradebook:
        if {row[1]: row[3] for row in list(csv.reader(gradebook))[2:]} != expected:
            sys.exit(f"the class of {size} has wrong marks")
    results = json.loads((out / "results.json").read_text())
    if not results["copies"]:
        sys.exit(f"no copy was found: {results['notices']}")
    print(
        f"{size:5} students  {cost.wall:6.1f} s  {cost.cpu:6.1f} s of CPU  {cost.megabytes:4.0f} MiB in the largest process"
    )
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60, help="in the smaller class")
    parser.add_argument("--exercises", nargs="+", default=["vectoradd", "transpose", "vectorsum"])
    parser.add_argument("--sharing", type=int, default=1, help="how many hand in each file, which is checked once")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        small, large = (
            grade_class(Path(temporary), size, arguments.exercises, arguments.sharing)
            for size in (arguments.students, 10 * arguments.students)
        )
    print(f"ratio           {large.wall / small.wall:6.2f}    {large.cpu / small.cpu:6.2f}")
    sys.exit(large.wall > MOST_RATIO * small.wall or large.megabytes >= MOST_MEGABYTES)


if __name__ == "__main__":
    main()
