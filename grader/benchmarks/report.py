"""Redraws the tables of docs/benchmarks.md, its roofline and the times of the lessons' steps from results files."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import roofline
from definitions import case_name
from measure import ROOT
from results import Record, fastest_peer, microseconds, read, shape_name
from step_edits import ROUTES
from sweep_table import sweep_table

DOCS = ROOT / "docs"
BEGIN, END = "<!-- report.py writes from here -->", "<!-- to here -->"
BEGIN_SWEEP = "<!-- report.py writes the sweep from here -->"
COLUMNS = ("reference", "library", "PyTorch", "torch.compile", "tuned")


def combine(paths: Sequence[Path]) -> Record:
    """The first file's results, and from each later file the exercises that are still missing."""
    results = read(paths[0])
    for path in paths[1:]:
        present = {record["exercise"] for record in results["results"]}
        earlier = [record for record in read(path)["results"] if record["exercise"] not in present]
        results["results"] += [{**record, "file": path.name} for record in earlier]
    return results


def time_cell(record: Record, kind: str) -> str:
    if kind not in record["times"]:
        return "failed" if kind in record["failures"] else ""
    time = microseconds(record, kind)
    figure = f"{time:,.1f}" if time < 100 else f"{time:,.0f}"
    if kind == fastest_peer(record):
        figure = f"**{figure}**"
    return figure + ("†" if record["times"][kind]["waits_for_host"] else "")


def tuned_cells(record: Record) -> list[str]:
    """The tuned solution's spread, bandwidth and speed-up."""
    peer = fastest_peer(record)
    if "tuned" not in record["times"] or peer is None:
        return ["", "", ""]
    time = microseconds(record, "tuned")
    return [
        f"{100 * record['times']['tuned']['spread']:.1f} %",
        f"{record['bytes'] / time / 1e3:,.0f}",
        f"{microseconds(record, peer) / time:.2f}",
    ]


def table(records: Sequence[Record]) -> Iterator[str]:
    figures = [*COLUMNS, "spread", "GB/s", "speed-up"]
    yield f"| Exercise | Shape | {' | '.join(figures)} |"
    yield "|---|---|" + "--:|" * len(figures)
    for record in records:
        cells = [record["exercise"] + ("‡" if "file" in record else ""), shape_name(record)]
        cells += [time_cell(record, kind) for kind in COLUMNS] + tuned_cells(record)
        yield f"| {' | '.join(cells)} |"


def plain_table(records: Sequence[Record]) -> Iterator[str]:
    kinds = [kind for kind in COLUMNS if any(kind in record["times"] for record in records)]
    yield f"| Exercise | Shape | {' | '.join(kinds)} |"
    yield "|---|---|" + "--:|" * len(kinds)
    for record in records:
        name = record["exercise"] + ("‡" if "file" in record else "")
        yield f"| {' | '.join([name, shape_name(record), *(time_cell(record, kind) for kind in kinds)])} |"


def fft_table(records: Sequence[Record]) -> Iterator[str]:
    if transformed := [record for record in records if "torch.fft" in record["times"]]:
        yield "\n### conv2d by a whole-image FFT\n"
        yield "| Shape | torch.fft |\n|---|--:|"
        yield from (f"| {shape_name(record)} | {time_cell(record, 'torch.fft')} |" for record in transformed)


def figures(results: Record) -> Iterator[str]:
    gpu, records = results["gpu"], results["results"]
    yield (
        f"Measured on one {gpu['name']}, with nvcc {results['nvcc']} and PyTorch"
        f" {results['torch']}. There a copy moves"
        f" {gpu['copy_gigabytes_per_second']:,} GB/s, read plus written, and an empty"
        f" kernel takes {gpu['empty_kernel_microseconds']:.1f} µs."
    )
    if files := sorted({record["file"] for record in records if "file" in record}):
        yield (
            f"\nRows marked ‡ come from an earlier run, `{'`, `'.join(files)}`, and so perhaps from an earlier version"
            " of the solution. All the times in one row are from one run."
        )
    written = {source.name.split(".")[0] for source in ROOT.glob("solutions/*/*.tuned.cu")}
    solved = {record["exercise"] for record in records if "tuned" in record["times"] | record["failures"]}
    if missing := sorted(written - solved):
        yield f"\nTuned solutions that are not measured: {', '.join(missing)}."
    yield "\n### Headline shapes\n"
    tuned = [record for record in records if record["exercise"] in solved]
    yield from table([record for record in tuned if record["headline"]])
    yield from fft_table(records)
    yield "\n### Other shapes\n"
    yield from table([record for record in tuned if not record["headline"]])
    yield "\n### Exercises with no tuned time\n"
    yield from plain_table([record for record in records if record["exercise"] not in solved])


def with_part(page: str, begin: str, lines: Iterable[str]) -> str:
    before, _, rest = page.partition(begin)
    _, found, after = rest.partition(END)
    if not found:
        raise ValueError(f"benchmarks.md has lost its markers, {begin} and {END}")
    middle = "\n".join(lines)
    return f"{before}{begin}\n\n{middle}\n\n{END}{after}"


def with_step_times(lesson: str, exercise: str, records: Sequence[Record]) -> str:
    """Rewrites the last cell of each row in the exercise's table of steps. A step with no time gets an empty one."""
    route, marker = ROUTES[exercise], f"<!-- report.py times the steps of {exercise} -->\n\n"
    before, _, rest = lesson.partition(marker)
    shown, _, after = rest.partition("\n\n")
    lines = shown.splitlines()
    if len(lines) != 2 + len(route.steps):
        raise ValueError(f"{route.chapter} needs a table of {len(route.steps)} steps after {marker.strip()}")
    own = (one for one in records if (one["exercise"], case_name(one["shape"])) == (exercise, route.case))
    record: Record = next(own, {"times": {}, "failures": {}})
    for row, step in enumerate(route.steps, 2):
        lines[row] = f"{lines[row].rsplit('|', 2)[0]}| {time_cell(record, step)} |"
    return before + marker + "\n".join(lines) + "\n\n" + after


def timed_lessons(steps: Path) -> dict[Path, str]:
    """The text that each lesson with a table of steps should have."""
    records = read(steps)["results"]
    lessons: dict[Path, str] = {}
    for exercise, route in ROUTES.items():
        path = ROOT / "chapters" / route.chapter / "README.md"
        lessons[path] = with_step_times(lessons.get(path) or path.read_text(encoding="utf-8"), exercise, records)
    return lessons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="files that compare.py wrote, the newest first")
    parser.add_argument("--sweep", type=Path, help="a file that sweep.py wrote; without it, that table stays as it is")
    parser.add_argument("--steps", type=Path, help="a file that steps.py wrote; without it, no lesson changes")
    arguments = parser.parse_args()
    page = DOCS / "benchmarks.md"
    try:
        results = combine(arguments.results)
        text = with_part(page.read_text(encoding="utf-8"), BEGIN, figures(results))
        if arguments.sweep:
            sweep = read(arguments.sweep)
            if "seed" not in sweep:
                raise ValueError(f"{arguments.sweep} was not written by sweep.py")
            text = with_part(text, BEGIN_SWEEP, sweep_table(sweep))
        lessons = timed_lessons(arguments.steps) if arguments.steps else {}
    except (OSError, ValueError) as error:
        parser.error(str(error))

    page.write_text(text, encoding="utf-8")
    for path, lesson in lessons.items():
        path.write_text(lesson, encoding="utf-8")
    picture = DOCS / "benchmarks/roofline.svg"
    picture.write_text(roofline.draw(results), encoding="utf-8")


if __name__ == "__main__":
    main()
