"""The inputs on which each exercise is timed, made on the GPU, with the work that they mean.

A function has the name of its exercise, in any module here, and takes the sizes and words of one of its benchmark
cases. Those that are parameters of `solve` need not be passed on.
"""

from collections.abc import Callable
from functools import partial

import torch
from definitions import Case, Definition
from modules import modules_of
from problem import Problem, Workload

Maker = Callable[..., Workload]

HALF_TOLERANCE = 1e-3
LONG_SUM_TOLERANCE = 1e-4  # for sums of thousands of terms in one accumulator
# How many of an exercise's last cases stand for it, where that is more than one.
HEADLINES = {"conv2d": 4, "sort": 2, "softmax": 4, "softmax_f16": 4}

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
normal = partial(torch.randn, device=DEVICE)
uniform = partial(torch.rand, device=DEVICE)
integers = partial(torch.randint, device=DEVICE)

WORKLOADS: dict[str, Maker] = {}


def workload(make: Maker) -> Maker:
    WORKLOADS[make.__name__] = make
    return make


def arranged(
    x: torch.Tensor, ascending: bool = False, descending: bool = False, ties: bool = False, equal: bool = False
) -> torch.Tensor:
    """The same rows in order, or made of only a few of their values, or of one."""
    if ties or equal:
        return x.flatten()[integers(1 if equal else 16, x.shape)]
    return x.sort(descending=descending).values if ascending or descending else x


def problem_at(definition: Definition, case: Case) -> Problem:
    made = WORKLOADS[definition.name](**case)
    made.arguments.update({one.name: case[one.name] for one in definition.parameters if one.name in case})
    return Problem(definition, made)


modules_of(__name__)  # Each registers its own.
