"""Sums up the results of sweep.py, as a table."""

import statistics
from collections.abc import Iterator, Sequence

from definitions import Case
from results import Record, fastest_peer, microseconds, shape_name

LEAST_MICROSECONDS = 20  # of a peer's time. Below this, a ratio says more of the launch than of the kernel.


def counting_peer(record: Record) -> str | None:
    """The fastest peer, if it is slow enough for the shape to count."""
    peer = fastest_peer(record)
    return peer if peer and microseconds(record, peer) >= LEAST_MICROSECONDS else None


def speed_ups(records: Sequence[Record]) -> Iterator[tuple[float, str]]:
    """Of each shape that counts. Where the tuned solution was wrong, it is 0."""
    for record in records:
        if "tuned" not in record["times"]:
            yield 0, shape_name(record)
        elif peer := counting_peer(record):
            yield microseconds(record, peer) / microseconds(record, "tuned"), shape_name(record)


def weakest_shapes(records: Sequence[Record], exercise: str) -> list[Case]:
    """Those that count and that torch.compile could take, with the likeliest for it to win first.

    They are the ones at which the tuned solution is slow enough to lose, and moves the fewest bytes a second.
    """

    def counts(record: Record) -> bool:
        return "tuned" in record["times"] and counting_peer(record) is not None

    def promise(record: Record) -> tuple[bool, float]:
        time = microseconds(record, "tuned")
        return time < LEAST_MICROSECONDS, record["bytes"] / time

    own = [one for one in records if one["exercise"] == exercise and one["compiles"] and counts(one)]
    return [record["shape"] for record in sorted(own, key=promise)]


def row(records: Sequence[Record]) -> list[str]:
    counted = sorted(speed_ups(records))
    share = f"{len(counted)} of {len(records)}"
    if not counted:
        return [share, "", "", ""]
    worst, shape = counted[0]
    if worst == 0:
        return [share, "", "failed", shape]
    return [share, f"{statistics.geometric_mean(ratio for ratio, _ in counted):.2f}", f"{worst:.2f}", shape]


def sweep_table(results: Record) -> Iterator[str]:
    yield f"Measured on one {results['gpu']['name']}, with seed {results['seed']}."
    if results["compiled"] is not None:
        yield (
            f"`torch.compile` was tried only at each exercise's {results['compiled']} weakest shapes, so where it would"
            " be the fastest peer at the others too, the mean is too high."
        )
    yield ""
    yield "| Exercise | Shapes that count | Geometric mean | Worst | At |\n|---|--:|--:|--:|---|"
    for name in dict.fromkeys(record["exercise"] for record in results["results"]):
        cells = row([record for record in results["results"] if record["exercise"] == name])
        yield f"| {' | '.join([name, *cells])} |"
