"""The steps that steps.py times, and the lessons' tables of them. None of this needs PyTorch, nvcc or a GPU."""

import sys
from pathlib import Path

import pytest
from places import ROOT

sys.path.append(str(ROOT / "grader/benchmarks"))

from definitions import read_case
from report import timed_lessons, with_step_times
from step_edits import ROUTES, Edit, write_step

TABLE = """<!-- report.py times the steps of top_k -->

| Step | Why it helps | µs |
|---|---|--:|
| The reference | | {} |
| One | so | {} |
| Two | so | {} |
| Three | so | {} |

More.
"""


@pytest.mark.parametrize("exercise", ROUTES)
def test_each_edit_matches_once_and_each_step_is_another_program(tmp_path: Path, exercise: str) -> None:
    route = ROUTES[exercise]
    sources = [write_step(exercise, step, tmp_path / step) for step in route.steps]
    programs = {tuple(file.read_bytes() for file in sorted(one.parents[1].glob("*/*.cu*"))) for one in sources[1:]}
    assert len(programs) == len(route.edits)
    for source, name in ((sources[0], f"{exercise}.cu"), (sources[-1], f"{exercise}.tuned.cu")):
        assert source.read_bytes() == (ROOT / "solutions" / route.chapter / name).read_bytes()


@pytest.mark.parametrize("old", ["int BATCH = 5;", "BATCH"])
def test_an_edit_that_does_not_match_once_is_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, old: str) -> None:
    monkeypatch.setitem(ROUTES["top_k"].edits, "batches", [Edit(old, "")])
    with pytest.raises(ValueError, match="once in top_k.tuned.cu"):
        write_step("top_k", "maxima", tmp_path)


def test_the_lessons_give_the_recorded_times_and_their_shapes() -> None:
    for path, lesson in timed_lessons(ROOT / "docs/benchmarks/h100.steps.json").items():
        assert path.read_text(encoding="utf-8") == lesson
        assert all(f"`{route.case}`" in lesson for route in ROUTES.values() if route.chapter == path.parent.name)


def test_a_row_gets_the_time_of_its_own_step_and_shape() -> None:
    times = {"batches": 45.67, "reference": 1234.4}
    record = {
        "exercise": "top_k",
        "shape": read_case(ROUTES["top_k"].case),
        "times": {step: {"microseconds": time, "waits_for_host": False} for step, time in times.items()},
        "failures": {"maxima": "off by 1"},
    }
    stale = TABLE.format(1, 2, 3, 4)
    assert with_step_times(stale, "top_k", [record]) == TABLE.format("1,234", "failed", "", "45.7")
    assert with_step_times(stale, "top_k", [record | {"shape": {"rows": 1}}]) == TABLE.format("", "", "", "")
    with pytest.raises(ValueError, match="a table of 4 steps"):
        with_step_times(stale.replace("| Two | so | 3 |\n", ""), "top_k", [record])
