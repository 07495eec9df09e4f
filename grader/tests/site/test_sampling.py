"""How long compare.py samples, and how it joins its rounds. None of this needs PyTorch or a GPU."""

import random
import statistics
import sys
from collections.abc import Callable
from typing import Any

import pytest
from places import ROOT

sys.path.append(str(ROOT / "solutions/pytorch"))

from rounds import join_rounds
from sampling import SAMPLES_OF_A_TRIAL, are_enough, typical_time


def sample(trial_time: Callable[[], float]) -> list[list[float]]:
    """Trials, up to where the timer would stop."""
    trials: list[list[float]] = []
    while not are_enough(trials):
        trials.append([trial_time()] * SAMPLES_OF_A_TRIAL)
    return trials


@pytest.mark.parametrize(("microseconds", "trials"), [(5, 16), (1000, 7), (10_000, 4), (300_000, 1)])
def test_a_steady_call_gets_fewer_trials_the_longer_it_is(microseconds: float, trials: int) -> None:
    assert len(sample(lambda: microseconds)) == trials


def test_a_noisy_call_is_sampled_until_its_time_is_steady() -> None:
    chance = random.Random(1)
    times = [typical_time(sample(lambda: chance.gauss(100, 4))) for _ in range(150)]
    assert statistics.stdev(times) < 0.7  # The usual 16 trials would give 1.


def test_a_call_with_two_speeds_gets_a_time_between_them() -> None:
    chance = random.Random(1)
    times = [typical_time(sample(lambda: chance.choice([279, 304]))) for _ in range(50)]
    assert 285 < min(times) <= max(times) < 298


def test_a_disturbed_sample_or_trial_does_not_move_the_time() -> None:
    assert typical_time([[10, 10, 900, 10]] * 15 + [[900] * 4]) == 10


@pytest.mark.parametrize(("microseconds", "most_trials"), [(10, 128), (10_000, 7)])
def test_sampling_ends_though_the_noise_does_not(microseconds: float, most_trials: int) -> None:
    chance = random.Random(1)
    assert len(sample(lambda: microseconds * chance.uniform(0.8, 1.2))) == most_trials


def record(n: int, failures: dict[str, str] | None = None, **times: float) -> dict[str, Any]:
    timings = {
        kind: {"microseconds": time, "spread": time / 1000, "samples": 64, "waits_for_host": time > 60}
        for kind, time in times.items()
    }
    return {"exercise": "sort", "shape": {"n": n}, "times": timings, "failures": failures or {}}


def test_the_rounds_of_each_shape_are_averaged() -> None:
    records = [record(9, tuned=57), record(2, tuned=10), record(9, tuned=63), record(9, tuned=57)]
    first, second = join_rounds(records)
    assert first["times"] == {
        "tuned": {"microseconds": 59, "rounds": [57, 63, 57], "spread": 0.059, "samples": 192, "waits_for_host": False}
    }
    assert (second["shape"], second["times"]["tuned"]["rounds"]) == ({"n": 2}, [10])


@pytest.mark.parametrize("failing_round", [0, 1])
def test_a_contender_that_is_wrong_in_one_round_has_no_time(failing_round: int) -> None:
    records = [record(9, tuned=5, library=7)] * 2
    records[failing_round] = record(9, {"tuned": "off by 1"}, library=7)
    (joined,) = join_rounds(records)
    assert (list(joined["times"]), joined["failures"]) == (["library"], {"tuned": "off by 1"})
