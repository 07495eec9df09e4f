"""A workspace with `pmpp serve` running in it."""

from __future__ import annotations

import re
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from places import PMPP
from playwright.sync_api import Page


@dataclass
class Served:
    workspace: Path
    address: str

    def file(self, exercise: str) -> Path:
        return next(self.workspace.glob(f"starter/*/{exercise}.cu"))


@contextmanager
def serving(workspace: Path) -> Iterator[Served]:
    subprocess.run([PMPP, "init", workspace], check=True, capture_output=True)
    with subprocess.Popen([PMPP, "serve", "--port", "0"], cwd=workspace, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield Served(workspace, next(found[0] for line in server.stdout if (found := re.search(r"http:\S+", line))))
        finally:
            server.send_signal(signal.SIGINT)
        assert server.wait(60) == 128 + signal.SIGINT


def type_over(page: Page, text: str) -> None:
    page.locator(".CodeMirror textarea").focus()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(text)
