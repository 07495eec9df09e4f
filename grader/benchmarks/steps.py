"""Times each step from a reference solution to its tuned one, and writes the results as JSON.

step_edits.py has the steps. This needs what compare.py needs.
"""

import argparse
import json
import os
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path

import torch
from binding import BuildError, build
from compare import Libraries, check_setting, measure_all, report, versions
from contenders import configure_torch, library_trial, placements, release_memory, time_contender
from definitions import Definition, definitions, read_case
from results import Record
from step_edits import ROUTES, write_step
from timer import Timer
from workloads import problem_at

MOST_SECONDS = 20  # for one step, which should take under one


def build_step(exercise: str, step: str, folder: Path) -> Path:
    return build(write_step(exercise, step, folder), folder / "step.so")


def build_steps(names: Sequence[str], folder: Path, errors: list[str]) -> Libraries:
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        builds = {
            (name, step): threads.submit(build_step, name, step, folder / f"{name}.{number}")
            for name in names
            for number, step in enumerate(ROUTES[name].steps)
        }
    libraries: Libraries = {}
    for (name, step), built in builds.items():
        if isinstance(error := built.exception(), BuildError | OSError | ValueError):
            errors.append(f"{name} ({step}) does not build: {error}")
        else:
            libraries.setdefault(name, {})[step] = built.result()
    return libraries


def measure_steps(definition: Definition, built: dict[str, Path]) -> list[Record]:
    """A wrong answer is recorded. A fault on the GPU raises RuntimeError, and a step that hangs ends the process."""
    configure_torch()
    release_memory()
    timer, shape = Timer(), read_case(ROUTES[definition.name].case)
    problem = problem_at(definition, shape)
    expected = problem.expected()
    copies = placements(problem, expected)
    times, failures = {}, {}
    for step, library in built.items():
        signal.alarm(MOST_SECONDS)
        try:
            times[step] = asdict(time_contender(partial(library_trial, library), timer, copies, expected))
        except (OSError, ValueError) as error:
            failures[step] = str(error)
        except RuntimeError as error:
            raise RuntimeError(f"at the step '{step}': {error}") from error
        finally:
            signal.alarm(0)
    return [{"exercise": definition.name, "shape": shape, "times": times, "failures": failures}]


def measure_what_runs(libraries: Libraries, errors: list[str]) -> Iterator[Record]:
    """An exercise's steps share a process. If one of them ruins it, each gets its own."""
    untimed = dict(libraries)
    for record in measure_all(measure_steps, libraries, errors):
        del untimed[record["exercise"]]
        yield record
    for name, built in untimed.items():
        for step, library in built.items():
            yield from measure_all(measure_steps, {name: {step: library}}, errors)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="all that step_edits.py has, if none is named")
    parser.add_argument("--out", type=Path, required=True, help="the file to write")
    arguments = parser.parse_args()
    check_setting(parser, arguments, ROUTES)
    names = [name for name in definitions() if name in (arguments.exercises or ROUTES)]

    results: Record = versions() | {"gpu": {"name": torch.cuda.get_device_name()}}
    records: dict[str, Record] = {}
    errors: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        report("compiling")
        for record in measure_what_runs(build_steps(names, Path(folder), errors), errors):
            joined = records.setdefault(record["exercise"], record)
            for part in ("times", "failures"):
                joined[part] |= record[part]
            arguments.out.write_text(json.dumps(results | {"results": list(records.values())}, indent=1) + "\n")
    for error in errors:
        report(error)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
