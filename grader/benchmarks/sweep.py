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
from typing import TypeAlias

import torch
from compare import Libraries, check_setting, measure_all, prepare, report, versions
from contenders import autotune_with, compiled, configure_torch, formula_trial, library_trial, release_memory
from definitions import Case, Definition
from results import Record, shape_name
from sweep_shapes import DRAWS, shapes
from sweep_table import LEAST_MICROSECONDS, weakest_shapes
from timer import Timer
from workloads import problem_at

Plan: TypeAlias = dict[str, list[Case]]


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
            microseconds = timer.time_roughly(trial.call)
            problem.check(outputs, expected)
            times[kind] = {"microseconds": microseconds}
            if kind != "tuned" and microseconds < LEAST_MICROSECONDS:
                break  # The shape does not count, however fast the other peers are.
        except (OSError, RuntimeError, ValueError) as error:
            failures[kind] = str(error)
    record = {"exercise": definition.name, "shape": shape, "bytes": problem.least_bytes(expected)}
    record["compiles"] = problem.workload.compiles
    return record | {"times": times, "failures": failures}


def measure_shapes(plan: Plan, compiles: bool, definition: Definition, built: dict[str, Path]) -> list[Record]:
    configure_torch()
    release_memory()
    timer = Timer()
    autotune_with(timer.time_roughly)
    return [measure_shape(timer, definition, shape, built, compiles) for shape in plan[definition.name]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="all that sweep_shapes.py has, if none is named")
    parser.add_argument("--out", type=Path, required=True, help="the file to write")
    parser.add_argument("--seed", type=int, required=True, help="makes the shapes; report one that you did not tune on")
    parser.add_argument("--shapes", type=int, default=30, help="for each exercise")
    parser.add_argument("--compiled", type=int, help="tries torch.compile, which is slow, at only so many of them")
    arguments = parser.parse_args()
    if arguments.shapes < 1 or (arguments.compiled or 0) < 0:
        parser.error("--shapes must be at least 1, and --compiled at least 0")
    check_setting(parser, arguments, DRAWS)
    return arguments


def main() -> int:
    arguments = parse_arguments()
    results: Record = versions() | {"gpu": {"name": torch.cuda.get_device_name()}, "seed": arguments.seed}
    results["compiled"] = arguments.compiled
    plan = {name: shapes(name, arguments.seed, arguments.shapes) for name in arguments.exercises or DRAWS}
    records: dict[tuple[str, str], Record] = {}
    jobs = os.cpu_count() or 1

    def time_all(plan: Plan, compiles: bool, libraries: Libraries) -> None:
        chosen = {name: built for name, built in libraries.items() if plan[name]}
        for record in measure_all(partial(measure_shapes, plan, compiles), chosen, errors):
            records[record["exercise"], shape_name(record)] = record
            arguments.out.write_text(json.dumps(results | {"results": list(records.values())}) + "\n")

    with tempfile.TemporaryDirectory() as folder:
        libraries, errors = prepare({name: [] for name in plan}, ("tuned", "library"), Path(folder), jobs)
        time_all(plan, False, libraries)
        # These shapes are timed afresh, so that all the times in a ratio come from one process.
        plan = {name: weakest_shapes(list(records.values()), name)[: arguments.compiled] for name in plan}
        prepare(plan, (), Path(folder), jobs)
        time_all(plan, True, libraries)
    for error in errors:
        report(error)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
