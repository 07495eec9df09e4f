"""Draws the results as a roofline, in SVG."""

import math
from collections.abc import Iterator, Sequence

from results import Record, microseconds

WIDTH, HEIGHT = 960, 620
LEFT, RIGHT, TOP, BOTTOM = 70, 925, 30, 570
INTENSITY_POWERS = range(-2, 6)  # of ten, in operations per byte
RATE_POWERS = range(-2, 5)  # of ten, in 10^12 operations per second
LABEL_GAP = 12
INK, FAINT, TUNED, REFERENCE = "#222", "#ddd", "#1565c0", "#c62828"


def place(value: float, powers: range, start: float, end: float) -> float:
    share = (math.log10(value) - powers[0]) / (powers[-1] - powers[0])
    return round(start + share * (end - start), 1)


def x_of(intensity: float) -> float:
    return place(intensity, INTENSITY_POWERS, LEFT, RIGHT)


def y_of(rate: float) -> float:
    return place(rate, RATE_POWERS, BOTTOM, TOP)


def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:g} {y1:g}L{x2:g} {y2:g}" stroke="{colour}"/>'


def text(x: float, y: float, words: str, anchor: str = "start", turn: int = 0) -> str:
    transform = f"translate({x:g} {y:g}) rotate({turn})"
    return f'<text transform="{transform}" text-anchor="{anchor}">{words}</text>'


def dot(x: float, y: float, kind: str) -> str:
    fill, edge = (TUNED, TUNED) if kind == "tuned" else ("none", REFERENCE)
    return f'<circle cx="{x:g}" cy="{y:g}" r="3" fill="{fill}" stroke="{edge}"/>'


def axes() -> Iterator[str]:
    for power in INTENSITY_POWERS:
        x = x_of(10**power)
        yield line(x, TOP, x, BOTTOM, FAINT)
        yield text(x, BOTTOM + 18, f"{10**power:,g}", "middle")
    for power in RATE_POWERS:
        y = y_of(10**power)
        yield line(LEFT, y, RIGHT, y, FAINT)
        yield text(LEFT - 6, y + 4, f"{10**power:,g}", "end")
    yield text((LEFT + RIGHT) / 2, HEIGHT - 10, "operations per byte", "middle")
    yield text(18, (TOP + BOTTOM) / 2, "10¹² operations per second", "middle", -90)
    for row, kind in enumerate(("tuned", "reference")):
        yield dot(RIGHT - 100, BOTTOM - 44 + 20 * row, kind)
        yield text(RIGHT - 90, BOTTOM - 40 + 20 * row, kind)


def roofs(gpu: Record) -> Iterator[str]:
    slope = gpu["copy_gigabytes_per_second"] / 1000
    least, top = 10 ** INTENSITY_POWERS[0], gpu["half_teraflops"]
    yield line(LEFT, y_of(least * slope), x_of(top / slope), y_of(top), INK)
    label = f"copy: {gpu['copy_gigabytes_per_second']:,} GB/s"
    yield text(x_of(50), y_of(50 * slope) - 8, label, "middle", -36)
    for kind in ("float", "half"):
        rate = gpu[f"{kind}_teraflops"]
        yield line(x_of(rate / slope), y_of(rate), RIGHT, y_of(rate), INK)
        label = f"{kind} matmul: {rate:,.0f} TFLOP/s"
        yield text(RIGHT - 80, y_of(rate) + 15, label, "end")


def points(records: Sequence[Record]) -> Iterator[str]:
    """Many exercises share an intensity, so labels fan out on leaders."""
    label_x = -math.inf
    for record in sorted(records, key=lambda r: r["operations"] / r["bytes"]):
        x = x_of(record["operations"] / record["bytes"])
        heights = {
            kind: y_of(record["operations"] / microseconds(record, kind) / 1e6)
            for kind in ("reference", "tuned")
            if kind in record["times"]
        }
        if not heights:
            continue
        top = min(heights.values())
        crowded = x < x_of(10)
        label_x = max(x - 60, label_x + LABEL_GAP) if crowded else x
        label_y = y_of(60) if crowded else top - 8
        yield line(x, max(heights.values()), x, top, FAINT)
        yield line(x, top, label_x, label_y, FAINT)
        yield text(label_x + 4, label_y - 3, record["exercise"], turn=-90)
        yield from (dot(x, y, kind) for kind, y in heights.items())


def draw(results: Record) -> str:
    last_shapes = {record["exercise"]: record for record in results["results"] if "tuned" in record["times"]}
    style = f'font-family="sans-serif" font-size="11" fill="{INK}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" {style}>',
        f"<title>Roofline of the {results['gpu']['name']}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        *axes(),
        *roofs(results["gpu"]),
        *points(list(last_shapes.values())),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"
