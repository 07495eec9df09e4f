"""Times the tuned solutions at random shapes, beside the libraries and PyTorch, and writes the results as JSON.

It looks for shapes at which a solution falls far behind, so it takes only a few samples of each. It needs what
compare.py needs.
"""

import argparse
import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import torch
from binding import BuildError, build
from compare import check_setting, report, versions
from contenders import configure_torch, formula_trial, library_trial, release_memory
from definitions import Case, definitions
from results import Record, summary
from sweep_shapes import DRAWS, shapes
from timer import Timer
from workloads import problem_at

KINDS = ("tuned", "library")


def build_solutions(name: str, folder: Path) -> dict[str, Path]:
    sources = {kind: definitions()[name].solution("." + kind) for kind in KINDS}
    return {kind: build(source, folder / f"{name}.{kind}.so") for kind, source in sources.items() if source.exists()}


def measure_shape(timer: Timer, name: str, shape: Case, built: dict[str, Path]) -> Record:
    problem = problem_at(definitions()[name], shape)
    contenders = {kind: partial(library_trial, path) for kind, path in built.items()}
    contenders["PyTorch"] = partial(formula_trial, problem.formula)
    expected = problem.expected()
    times, failures = {}, {}
    for kind, contender in contenders.items():
        try:
            trial, outputs = contender(problem, expected)
            trial.prepare()
            microseconds = timer.time_roughly(trial.call)
            problem.check(outputs, expected)
            times[kind] = {"microseconds": microseconds}
        except (OSError, RuntimeError, ValueError) as error:
            failures[kind] = str(error)
    return {"exercise": name, "shape": shape, "times": times, "failures": failures}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="all that sweep_shapes.py has, if none is named")
    parser.add_argument("--out", type=Path, required=True, help="the file to write")
    parser.add_argument("--seed", type=int, required=True, help="makes the shapes; report one that you did not tune on")
    parser.add_argument("--shapes", type=int, default=30, help="for each exercise")
    arguments = parser.parse_args()
    if arguments.shapes < 1:
        parser.error("--shapes must be at least 1")
    check_setting(parser, arguments, DRAWS)
    return arguments


def main() -> int:
    arguments = parse_arguments()
    names = arguments.exercises or list(DRAWS)
    results: Record = versions() | {
        "gpu": {"name": torch.cuda.get_device_name()},
        "seed": arguments.seed,
        "results": [],
    }
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        try:
            with ThreadPoolExecutor() as threads:
                libraries = list(threads.map(partial(build_solutions, folder=Path(folder)), names))
        except BuildError as error:
            raise SystemExit(f"A solution does not build: {error}") from error
        configure_torch()
        timer = Timer()
        for name, built in zip(names, libraries, strict=True):
            release_memory()
            for shape in shapes(name, arguments.seed, arguments.shapes):
                record = measure_shape(timer, name, shape, built)
                report(summary(record))
                for kind, failure in record["failures"].items():
                    report(f"{name} ({kind}) failed: {failure}")
                    failed = True
                results["results"].append(record)
            arguments.out.write_text(json.dumps(results, indent=1) + "\n")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
