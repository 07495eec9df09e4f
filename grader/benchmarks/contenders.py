"""Times every way of solving an exercise, and checks what the timed calls wrote."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import TypeAlias

import torch
from binding import Kernel
from definitions import Case, Definition
from formulas import Outputs
from problem import Formula, Problem, poison
from results import Record
from sampling import USUAL_TRIALS
from timer import Timer, Timing, Trial
from torch._inductor.runtime.benchmarking import benchmarker
from workloads import HEADLINES, problem_at

# Makes a trial on a problem's arrays, given the expected outputs, and says where its own outputs will be.
Contender: TypeAlias = Callable[[Problem, Outputs], tuple[Trial, Outputs]]


def configure_torch() -> None:
    """Gives PyTorch its fastest algorithms, at the precision that the tasks ask for."""
    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False


def autotune_with(microseconds: Callable[[Callable[[], object]], float]) -> None:
    """Has torch.compile choose among its kernels by this measure.

    Its own flushes the cache by writing, and so from run to run picks kernels that differ by over 10 % on ours.
    """
    benchmarker.benchmark_gpu = lambda call, **_: microseconds(call) / 1000


def compiled(problem: Problem) -> Formula:
    """The formula, compiled for this one shape."""
    torch.compiler.reset()  # It gives up on a function after a few shapes.
    # Kernels are cached, but the choice among them is made again on the idle GPU.
    options: Record = {"autotune_local_cache": False, "compile_threads": 1}
    formula: Formula = torch.compile(problem.formula, dynamic=False, options=options)
    return formula


def fill_compile_cache(definition: Definition, cases: Sequence[Case]) -> None:
    """Has torch.compile do its slow work. Many of these may run at once."""
    configure_torch()
    autotune_with(lambda _: 1)  # A choice made on a busy GPU would be worthless.
    for case in cases:
        problem = problem_at(definition, case)
        if problem.workload.compiles:
            compiled(problem)(**problem.formula_arguments())
        del problem
        torch.cuda.empty_cache()


def formula_trial(formula: Formula, problem: Problem, _: Outputs) -> tuple[Trial, Outputs]:
    outputs: Outputs = {}
    arguments = problem.formula_arguments(formula)
    return Trial(lambda: outputs.update(formula(**arguments)), outputs.clear), outputs


def library_trial(library: Path, problem: Problem, expected: Outputs) -> tuple[Trial, Outputs]:
    outputs = problem.empty_outputs(expected)
    call = partial(Kernel(library), *problem.solve_arguments(outputs))
    return Trial(call, partial(poison, outputs.values())), outputs


def placements(problem: Problem, expected: Outputs) -> list[Problem]:
    """The problem and copies of it: one for each trial, if they fit in an eighth of the free memory."""
    free = torch.cuda.get_device_properties().total_memory - torch.cuda.memory_allocated()
    room = free // 8 // (problem.least_bytes(expected) + problem.workload.unread_bytes)
    return [problem, *(problem.copy() for _ in range(1, min(room, USUAL_TRIALS)))]


def time_contender(contender: Contender, timer: Timer, copies: Sequence[Problem], expected: Outputs) -> Timing:
    # Outputs are kept until their copy's turn comes again, so that the next ones lie elsewhere.
    kept: deque[Outputs] = deque(maxlen=len(copies))

    def trials() -> Iterator[Trial]:
        for problem in cycle(copies):
            trial, outputs = contender(problem, expected)
            kept.append(outputs)
            yield trial

    timing = timer.time(trials())
    copies[0].check(kept[-1], expected)
    return timing


def measure_problem(timer: Timer, problem: Problem, built: dict[str, Path]) -> Record:
    contenders = {kind: partial(library_trial, path) for kind, path in built.items()}
    contenders["PyTorch"] = partial(formula_trial, problem.formula)
    contenders |= {kind: partial(formula_trial, formula) for kind, formula in problem.workload.alternatives.items()}
    if problem.workload.compiles:
        contenders["torch.compile"] = partial(formula_trial, compiled(problem))

    expected = problem.expected()
    copies = placements(problem, expected)
    times, failures = {}, {}
    for kind, contender in contenders.items():
        try:
            times[kind] = asdict(time_contender(contender, timer, copies, expected))
        except (OSError, RuntimeError, ValueError) as error:
            failures[kind] = str(error)
    return {
        "bytes": problem.least_bytes(expected),
        "operations": problem.workload.operations,
        "times": times,
        "failures": failures,
    }


def release_memory() -> None:
    """What PyTorch keeps, a solution's scratch memory cannot use."""
    torch.cuda.empty_cache()
    time.sleep(0.25)  # For a moment after gigabytes are freed, a kernel can run 20 % slower.


def measure_exercise(definition: Definition, built: dict[str, Path]) -> list[Record]:
    """One record for each shape. `built` has the library of each kind of solution."""
    configure_torch()
    release_memory()
    timer, cases = Timer(), definition.benchmark_cases
    autotune_with(timer.time_call)
    return [
        {
            "exercise": definition.name,
            "shape": case,
            "headline": case in cases[-HEADLINES.get(definition.name, 1) :],
            **measure_problem(timer, problem_at(definition, case), built),
        }
        for case in cases
    ]


def measure_gpu() -> Record:
    """The ceilings that this GPU reaches, and the time of a kernel with no work."""
    configure_torch()
    timer = Timer()
    source, target = torch.randn(2, 2**28, device="cuda")
    copy = timer.time_call(partial(target.copy_, source))

    def teraflops(dtype: torch.dtype, n: int = 4096) -> float:
        a, b = torch.rand(2, n, n, device="cuda", dtype=dtype)
        return round(2 * n**3 / timer.time_call(lambda: a @ b) / 1e6, 1)

    return {
        "name": torch.cuda.get_device_name(),
        "copy_gigabytes_per_second": round(2 * source.nbytes / copy / 1e3),
        "float_teraflops": teraflops(torch.float32),
        "half_teraflops": teraflops(torch.half),
        "empty_kernel_microseconds": timer.time_call(lambda: torch.cuda._sleep(0)),
    }
