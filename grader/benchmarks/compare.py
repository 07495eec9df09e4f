"""Times PyTorch and torch.compile beside our solutions, and writes the results as JSON.

Needs a GPU, nvcc, the built grader, and PyTorch built for CUDA.
"""

import argparse
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeAlias

import torch
from binding import BuildError, build
from contenders import fill_compile_cache, measure_exercise, measure_gpu
from definitions import Case, Definition, definitions
from results import FORMAT, Record, summary
from rounds import MOST_ROUNDS, USUAL_ROUNDS, join_rounds, next_round
from workloads import WORKLOADS

VARIANTS = {"reference": "", "tuned": ".tuned", "library": ".library"}
MEMORY_FOR_EACH_COMPILER = 5 << 30

Libraries: TypeAlias = dict[str, dict[str, Path]]  # by exercise, and then by kind of solution
Measure: TypeAlias = Callable[[Definition, dict[str, Path]], list[Record]]


def report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def processes(count: int) -> ProcessPoolExecutor:
    # A process that has used CUDA cannot be forked.
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"))


def build_solutions(name: str, kinds: Iterable[str], folder: Path) -> tuple[dict[str, Path], list[str]]:
    """The library of each kind of solution, and why any is missing."""
    built, errors = {}, []
    for kind in kinds:
        if (source := definitions()[name].solution(VARIANTS[kind])).exists():
            try:
                built[kind] = build(source, folder / f"{name}.{kind}.so")
            except BuildError as error:
                errors.append(f"{source.name} does not build: {error}")
    return built, errors


def prepare(
    to_compile: Mapping[str, Sequence[Case]], kinds: Iterable[str], folder: Path, jobs: int
) -> tuple[Libraries, list[str]]:
    """Builds these exercises and compiles their formulas for these shapes, so that none of it disturbs the timing."""
    room = torch.cuda.mem_get_info()[0] // MEMORY_FOR_EACH_COMPILER
    longest_first = sorted(filter(to_compile.get, to_compile), key=lambda name: -len(to_compile[name]))
    with (
        processes(max(min(jobs, room), 1)) as pool,
        ThreadPoolExecutor(jobs) as threads,
    ):
        # What fails here is compiled again when it is timed, and reported then.
        caching = [pool.submit(fill_compile_cache, definitions()[name], to_compile[name]) for name in longest_first]
        builds = list(threads.map(lambda name: build_solutions(name, kinds, folder), to_compile))
        wait(caching)
    libraries = {name: built for name, (built, _) in zip(to_compile, builds, strict=True)}
    return libraries, [error for _, errors in builds for error in errors]


def measure_all(measure: Measure, libraries: Libraries, errors: list[str]) -> Iterator[Record]:
    """A fault on the GPU ruins its process, so the work is done in a replaceable one."""
    pool = processes(1)
    for name, built in libraries.items():
        try:
            records = pool.submit(measure, definitions()[name], built).result()
        except (RuntimeError, ValueError) as error:
            errors.append(f"{name} was not timed: {error}")
            pool.shutdown()
            pool = processes(1)
            continue
        for record in records:
            report(summary(record))
            errors += [f"{name} ({kind}) failed: {failure}" for kind, failure in record["failures"].items()]
            yield record
    pool.shutdown()


def check_setting(parser: argparse.ArgumentParser, arguments: argparse.Namespace, known: Collection[str]) -> None:
    """Stops before any work is done if the exercises, the file to write or the machine will not do."""
    for name in arguments.exercises:
        if name not in known:
            parser.error(f"no exercise {name}; there are: {', '.join(known)}")
    if not arguments.out.parent.is_dir():
        parser.error(f"there is no folder {arguments.out.parent}")
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU; with none, `pmpp check` still shows the goals")
    if shutil.which("nvcc") is None:
        parser.error("nvcc is not on the PATH")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="all of them, if none is named")
    parser.add_argument("--out", type=Path, required=True, help="the file to write")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="compilers at once")
    usual = f"{USUAL_ROUNDS}, and up to {MOST_ROUNDS} for an exercise whose times differ"
    parser.add_argument("--rounds", type=int, help=f"processes that each time everything; without it, {usual}")
    arguments = parser.parse_args()
    for option in ("jobs", "rounds"):
        if (number := getattr(arguments, option)) is not None and number < 1:
            parser.error(f"--{option} must be at least 1")
    check_setting(parser, arguments, WORKLOADS)
    return arguments


def versions() -> Record:
    nvcc = subprocess.check_output(["nvcc", "--version"], text=True)
    return {"format": FORMAT, "nvcc": nvcc.partition("release ")[2].partition(",")[0], "torch": torch.__version__}


def main() -> int:
    arguments = parse_arguments()
    results: Record = versions() | {"gpu": measure_gpu(), "results": []}
    torch.cuda.empty_cache()

    with tempfile.TemporaryDirectory() as folder:
        report("compiling")
        names = arguments.exercises or [name for name in definitions() if name in WORKLOADS]
        cases = {name: definitions()[name].benchmark_cases for name in names}
        libraries, errors = prepare(cases, VARIANTS, Path(folder), arguments.jobs)
        records = []
        done = 0
        while chosen := next_round(names, results["results"], done, arguments.rounds):
            done += 1
            report(f"round {done}: {', '.join(chosen)}")
            for record in measure_all(measure_exercise, {name: libraries[name] for name in chosen}, errors):
                records.append(record)
                results["results"] = join_rounds(records)
                arguments.out.write_text(json.dumps(results, indent=1) + "\n")
    for error in dict.fromkeys(errors):  # Every round may repeat one.
        report(error)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
