"""What each playable figure shows, at every setting, is what the emulator counts for figures.cu."""

from __future__ import annotations

import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from places import PMPP, address
from playwright.sync_api import Page, expect

LESSONS = {"sectors": "03-tiling", "banks": "03-tiling", "reduction": "06-reduction", "scan": "07-scan"}

READ_AT_EACH_SETTING = """(figure, all) => all.map((settings) => {
  for (const [name, value] of Object.entries(settings)) {
    const control = figure.querySelector(`[name=${name}]`);
    if (control.value === value) continue;
    control.value = value;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const readings = [...figure.querySelectorAll("output")].map((output) => [output.name, Number(output.value)]);
  const values = [...figure.querySelectorAll(".now text")].map((text) => text.textContent);
  return { ...Object.fromEntries(readings), values };
})"""


@dataclass
class Launch:
    figure: str
    settings: dict[str, str]
    values: list[str]
    counts: dict[str, Any]


@pytest.fixture(scope="module")
def launches(tmp_path_factory: pytest.TempPathFactory) -> list[Launch]:
    report = tmp_path_factory.mktemp("figures") / "report.json"
    program = Path(__file__).with_name("figures.cu")
    lines = subprocess.check_output([PMPP, "run", program, "--report", report], text=True).splitlines()
    found = []
    for line, counts in zip(lines, json.loads(report.read_text())["launches"], strict=True):
        figure, settings, *values = line.split()
        found.append(Launch(figure, dict(pair.split("=") for pair in settings.split(",")), values, counts))
    return found


def shown(page: Page, figure: str, launches: list[Launch]) -> list[tuple[Launch, dict[str, Any]]]:
    """Each launch for this figure, with what the figure reads at its settings."""
    page.goto(address(f"chapters/{LESSONS[figure]}/index.html"))
    own = [launch for launch in launches if launch.figure == figure]
    assert own
    readings = page.locator(f"#figure-{figure}").evaluate(READ_AT_EACH_SETTING, [launch.settings for launch in own])
    return list(zip(own, readings, strict=True))


def in_rounds(launch: Launch, counter: str, launches: list[Launch]) -> int:
    """A counter, less what filling shared memory adds to it."""
    (start,) = (other for other in launches if other.settings == {**launch.settings, "round": "0"})
    return int(launch.counts[counter] - start.counts[counter])


def test_sectors(page: Page, launches: list[Launch]) -> None:
    for launch, reading in shown(page, "sectors", launches):
        moved, fewest = launch.counts["global_load_sectors"], launch.counts["global_load_fewest_sectors"]
        assert (reading["sectors"], reading["fewest"]) == (moved, fewest), launch.settings
        assert reading["ratio"] == pytest.approx(moved / fewest, abs=0.0051)


def test_banks(page: Page, launches: list[Launch]) -> None:
    for launch, reading in shown(page, "banks", launches):
        wavefronts = launch.counts["shared_load_wavefronts"]
        assert (reading["wavefronts"], reading["banks"]) == (wavefronts, 32 // wavefronts), launch.settings
        if launch.settings["direction"] == "column":
            assert wavefronts == math.gcd(32 + int(launch.settings["padding"]), 32)


def test_reduction(page: Page, launches: list[Launch]) -> None:
    for launch, reading in shown(page, "reduction", launches):
        assert reading["additions"] * 4 == in_rounds(launch, "shared_store_bytes", launches), launch.settings
        assert reading["requests"] == in_rounds(launch, "shared_store_requests", launches), launch.settings
        assert reading["wavefronts"] == in_rounds(launch, "shared_store_wavefronts", launches), launch.settings


def test_scan(page: Page, launches: list[Launch]) -> None:
    for launch, reading in shown(page, "scan", launches):
        assert reading["additions"] * 4 == in_rounds(launch, "shared_store_bytes", launches), launch.settings
        assert reading["values"] == launch.values, launch.settings
        is_finished = launch.values == [str(sum(i * 3 % 5 + 1 for i in range(end + 1))) for end in range(16)]
        assert is_finished == (reading["rounds"] == int(launch.settings["round"])), launch.settings


@pytest.mark.parametrize(
    ("figure", "output", "before", "after"),
    [
        ("sectors", "sectors", "8", "12"),
        ("banks", "wavefronts", "32", "1"),
        ("reduction", "additions", "32", "48"),
        ("scan", "additions", "15", "29"),
    ],
)
def test_a_key_moves_the_figure(page: Page, figure: str, output: str, before: str, after: str) -> None:
    page.goto(address(f"chapters/{LESSONS[figure]}/index.html"))
    frame = page.locator(f"#figure-{figure}")
    picture = frame.locator("svg").inner_html()
    expect(frame.locator(f"output[name={output}]")).to_have_text(before)
    frame.get_by_role("slider").first.press("ArrowRight")
    expect(frame.locator(f"output[name={output}]")).to_have_text(after)
    assert frame.locator("svg").inner_html() != picture
