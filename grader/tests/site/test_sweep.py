"""The shapes that sweep.py draws, and the table of its results. None of this needs PyTorch or a GPU."""

import sys
from random import Random
from typing import Any

import pytest
from places import ROOT

sys.path.append(str(ROOT / "grader/benchmarks"))

from sweep_shapes import DRAWS, shapes, size
from sweep_table import row, weakest_shapes


def timed(n: int, **times: float) -> dict[str, Any]:
    return {"shape": {"n": n}, "times": {kind: {"microseconds": time} for kind, time in times.items()}}


@pytest.mark.parametrize("exercise", DRAWS)
def test_a_seed_fixes_the_shapes(exercise: str) -> None:
    assert shapes(exercise, 1, 30)[:5] == shapes(exercise, 1, 5) != shapes(exercise, 2, 5)


def test_sizes_reach_both_ends_and_each_doubling_is_as_likely() -> None:
    random = Random(0)
    sizes = [size(random, 16, 4080, unit=16) for _ in range(8000)]
    assert (min(sizes), max(sizes)) == (16, 4080)
    assert all(one % 16 == 0 for one in sizes)
    for bits in range(5, 13):
        assert 900 < sum(one.bit_length() == bits for one in sizes) < 1100


def test_sizes_that_depend_on_each_other_keep_to_their_tasks() -> None:
    assert all(one["k"] <= min(one["cols"], 256) for one in shapes("top_k", 0, 500))
    assert all(one["heads"] <= 64 and one["heads"] % one["kv_heads"] == 0 for one in shapes("decode", 0, 500))
    assert all(one["heads"] * one["tokens"] <= 524_288 for one in shapes("attention", 0, 500))
    assert all(one["cols"] % 128 == 0 for one in shapes("int4_matvec", 0, 500))


def test_a_row_takes_the_fastest_peer_and_leaves_out_short_times() -> None:
    records = [
        timed(1, tuned=100, library=19),
        timed(2, tuned=10, library=90, PyTorch=80),
        timed(3, tuned=40, library=20),
    ]
    assert row(records) == ["2 of 3", "2.00", "0.50", "n=3"]
    assert row(records[:1]) == ["0 of 1", "", "", ""]


def test_the_weakest_shapes_are_the_slowest_for_their_bytes_among_those_that_could_lose() -> None:
    records = [timed(1, tuned=19, PyTorch=50), timed(2, tuned=30, PyTorch=50), timed(3, tuned=90, PyTorch=50)]
    records += [timed(4, tuned=90, PyTorch=19), timed(5, PyTorch=50)]
    known = [one | {"exercise": "blur", "compiles": True, "bytes": one["shape"]["n"]} for one in records]
    assert weakest_shapes(known, "blur") == [{"n": 3}, {"n": 2}, {"n": 1}]
    assert weakest_shapes(known, "sort") == []


def test_a_wrong_answer_is_the_worst_shape_and_leaves_no_mean() -> None:
    assert row([timed(1, tuned=10, library=30), timed(2, library=5)]) == ["2 of 2", "", "failed", "n=2"]
