"""Times how soon a replay of 100,000 steps opens after the verdict, and how long a step takes.

Needs the built grader, Chromium, and the packages of grader/tests/site/requirements.txt.
"""

import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PMPP = ROOT / "build/bin/pmpp"
SOURCE = ROOT / "grader/tests/inspect/plain/matmul_f32.cu"
# Each of its warps takes two steps for each k.
CASE = "m=40,n=40,k=1000"
ROUNDS = 5

WATCH = """() => {
  const open = Replay.open;
  Replay.open = (root, bytes) => {
    window.replay = open(root, bytes);
    requestAnimationFrame(() => setTimeout(() => { window.opened = performance.now(); }));
    return window.replay;
  };
  const headline = document.getElementById("headline");
  new MutationObserver(() => { window.verdict = performance.now(); }).observe(headline, { childList: true });
}"""
# Each move is timed until the page has been laid out again.
MOVES = """async (isJump) => {
  const times = [];
  for (let i = 0; i < 200; ++i) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    if (isJump) replay.go((i * 7919) % replay.recording.length);
    else replay.move(i < 150 ? 1 : -1);
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
}"""


def save(page: Page, text: str) -> float:
    """Gives the seconds from the verdict to the replay's first picture."""
    page.evaluate("window.opened = null")
    page.locator(".CodeMirror textarea").focus()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(text)
    page.keyboard.press("Control+S")
    page.wait_for_function("() => window.opened", timeout=300_000)
    expect(page.locator("#headline")).to_contain_text("PASS")
    return float(page.evaluate("window.opened - window.verdict")) / 1000


def measure(page: Page) -> None:
    expect(page.locator("#task h1")).to_be_visible()
    page.evaluate(WATCH)
    page.get_by_role("tab", name="Replay").click()
    page.get_by_label("Case", exact=True).fill(CASE)
    # A new comment each time keeps the build out of the cache.
    seconds = [save(page, f"{SOURCE.read_text()}// {page.url} {number}\n") for number in range(ROUNDS)]
    steps = page.evaluate("replay.recording.length")
    print(f"{steps:,} steps open {statistics.median(seconds):.2f} s after the verdict, at worst {max(seconds):.2f} s")
    for name, is_jump in (("a step", False), ("a jump to another block", True)):
        times = page.evaluate(MOVES, is_jump)
        print(f"{name} takes {statistics.median(times):.1f} ms, at worst {max(times):.1f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([PMPP, "init", folder], check=True, capture_output=True)
        command = [str(PMPP), "serve", "matmul_f32", "--port", "0"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                address = next(found[0] for line in server.stdout if (found := re.search(r"http:\S+", line)))
                program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
                browser = playwright.chromium.launch(executable_path=program)
                page = browser.new_page(viewport={"width": 1366, "height": 768}, bypass_csp=True)
                page.goto(address)
                measure(page)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
