"""Times the tuned solutions at random shapes, beside the libraries and PyTorch, and writes the results as JSON.

It looks for shapes at which a solution falls far behind, so it takes only a few samples of each. It needs what
compare.py needs.
"""

import argparse
import json
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import torch
from compare import check_setting, measure_all, prepare, report, versions
from contenders import autotune_with, compiled, configure_torch, formula_trial, library_trial, release_memory
from definitions import Case, Definition
from results import Record
from sweep_shapes import DRAWS, shapes
from sweep_table import LEAST_MICROSECONDS
from timer import Timer
from workloads import problem_at


def measure_shape(timer: Timer, definition: Definition, shape: Case, built: dict[str, Path], compiles: bool) -> Record:
    problem = problem_at(definition, shape)
    contenders = {kind: partial(library_trial, path) for kind, path in built.items()}
    contenders["PyTorch"] = partial(formula_trial, problem.formula)
    if compiles and problem.workload.compiles:
        contenders["torch.compile"] = partial(formula_trial, compiled(problem))
    expected = problem.expected()
    times, failures = {}, {}
    for kind, contender in contenders.items():
        try:
            trial, outputs = contender(problem, expected)
            trial.prepare()
            if kind == "torch.compile":
                trial.call()  # It chooses its kernels with the timer, which must be free.
            microseconds = timer.time_roughly(trial.call)
            problem.check(outputs, expected)
            times[kind] = {"microseconds": microseconds}
            if kind != "tuned" and microseconds < LEAST_MICROSECONDS:
                break  # The shape does not count, however fast the other peers are.
        except (OSError, RuntimeError, ValueError) as error:
            failures[kind] = str(error)
    record = {"exercise": definition.name, "shape": shape, "bytes": problem.least_bytes(expected)}
    return record | {"times": times, "failures": failures}


def measure_shapes(arguments: argparse.Namespace, definition: Definition, built: dict[str, Path]) -> list[Record]:
    configure_torch()
    release_memory()
    timer = Timer()
    autotune_with(timer.time_roughly)
    drawn = shapes(definition.name, arguments.seed, arguments.shapes)
    return [measure_shape(timer, definition, shape, built, not arguments.eager) for shape in drawn]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="all that sweep_shapes.py has, if none is named")
    parser.add_argument("--out", type=Path, required=True, help="the file to write")
    parser.add_argument("--seed", type=int, required=True, help="makes the shapes; report one that you did not tune on")
    parser.add_argument("--shapes", type=int, default=30, help="for each exercise")
    parser.add_argument("--eager", action="store_true", help="leaves out torch.compile, which takes most of the time")
    arguments = parser.parse_args()
    if arguments.shapes < 1:
        parser.error("--shapes must be at least 1")
    check_setting(parser, arguments, DRAWS)
    return arguments


def main() -> int:
    arguments = parse_arguments()
    results: Record = versions() | {"gpu": {"name": torch.cuda.get_device_name()}, "seed": arguments.seed}
    results |= {"eager": arguments.eager, "results": []}
    to_compile = {
        name: shapes(name, arguments.seed, 0 if arguments.eager else arguments.shapes)
        for name in arguments.exercises or DRAWS
    }
    with tempfile.TemporaryDirectory() as folder:
        libraries, errors = prepare(to_compile, ("tuned", "library"), Path(folder), os.cpu_count() or 1)
        for record in measure_all(partial(measure_shapes, arguments), libraries, errors):
            results["results"].append(record)
            arguments.out.write_text(json.dumps(results) + "\n")
    for error in errors:
        report(error)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
