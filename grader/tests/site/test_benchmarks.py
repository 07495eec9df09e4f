"""The scripts that read the results of compare.py. None of this needs PyTorch or a GPU."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from places import ROOT

RESULTS = ROOT / "docs/benchmarks/h100.json"


def run(script: Path, *arguments: Path | str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-B", script, *arguments], capture_output=True, text=True, check=False)


def compare_runs(folder: Path, first: dict[str, float], second: dict[str, float]) -> subprocess.CompletedProcess[str]:
    for name, times in (("a", first), ("b", second)):
        timings = {kind: {"microseconds": time} for kind, time in times.items()}
        record = {"exercise": "blur", "shape": {"n": 1}, "times": timings}
        (folder / name).write_text(json.dumps({"format": 1, "results": [record]}))
    return run(ROOT / "grader/benchmarks/agreement.py", folder / "a", folder / "b")


def test_the_tables_and_the_roofline_are_drawn_from_the_results(tmp_path: Path) -> None:
    for folder in ("solutions", "grader/benchmarks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "docs/benchmarks").mkdir(parents=True)
    page = (ROOT / "docs/benchmarks.md").read_text(encoding="utf-8")
    (tmp_path / "docs/benchmarks.md").write_text(page.replace("| vectoradd |", "| stale |"), encoding="utf-8")
    sweep = RESULTS.with_suffix(".sweep.json")
    assert run(tmp_path / "grader/benchmarks/report.py", RESULTS, "--sweep", sweep).returncode == 0
    for name in ("docs/benchmarks.md", "docs/benchmarks/roofline.svg"):
        assert (tmp_path / name).read_bytes() == (ROOT / name).read_bytes()
    assert "not measured" not in page


@pytest.mark.parametrize(
    ("first", "second", "code", "said"),
    [
        (100, 102.9, 0, "1 of 1 times"),
        (103.1, 100, 1, "blur n=1, tuned: 103.1 and 100.0 µs"),
        (49, 51, 1, "0 of 1 times"),
        (10, 20, 2, "no time above 50 µs in common"),
    ],
)
def test_two_runs_agree_unless_a_long_time_moves(
    tmp_path: Path, first: float, second: float, code: int, said: str
) -> None:
    done = compare_runs(tmp_path, {"tuned": first}, {"tuned": second})
    assert done.returncode == code
    assert said in done.stdout + done.stderr
    assert "only one file" not in done.stdout


def test_times_that_one_run_lacks_are_counted(tmp_path: Path) -> None:
    done = compare_runs(tmp_path, {"tuned": 100, "library": 100}, {"tuned": 100, "PyTorch": 100})
    assert "only one file has, and so are not compared: 2." in done.stdout
