"""Replays, which the grader records while the site is built.

A page asks for one with `<!-- replay: FILE OPTIONS | What to look for. -->`, where the options are those of `trace`.
"""

from __future__ import annotations

import base64
import html
import json
import os
import posixpath
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from repository import ROOT, address_of, log, matching

MARKER = re.compile(r"^<!-- replay: (?P<words>[^|]+)\|(?P<caption>.+?)-->$", re.MULTILINE | re.DOTALL)
FOLDER = "assets/replays"
MOST_BYTES = 2 << 20


def record(words: list[str]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "replay")
        command = [str(ROOT / "pmpp"), "trace", "--replay", str(file), *words]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
        # A kernel that is there to show a fault fails.
        if done.returncode not in (0, 1) or "in launch" not in done.stdout:
            log.warning("cannot record %s: %s", words[0], done.stderr + done.stdout)
            return b""
        if file.stat().st_size > MOST_BYTES:
            log.warning("the replay of %s is too large for a page: choose a block or a launch", words[0])
        return file.read_bytes()


@dataclass
class Replays:
    """Collects what the pages ask for, so that all can be recorded side by side."""

    wanted: dict[str, list[str]] = field(default_factory=dict)

    def place(self, page: Path, text: str) -> str:
        return MARKER.sub(lambda marker: self._fold(page, marker), text)

    def _fold(self, page: Path, marker: re.Match[str]) -> str:
        source, *options = marker["words"].split()
        path = posixpath.normpath(page.parent / source)
        name = path.replace("/", "-")
        self.wanted[name] = [path, *options]
        folder = posixpath.relpath(f"/{FOLDER}", posixpath.dirname(f"/{address_of(page)}"))
        is_open = " open" if address_of(page) == "index.md" else ""
        return (
            f'<details class="replayed" data-folder="{folder}" data-name="{name}" data-search-exclude{is_open}>'
            f"<summary>Step through <code>{posixpath.basename(path)}</code></summary>"
            f"<p>{html.escape(' '.join(marker['caption'].split()))}</p><div></div></details>"
        )

    def files(self) -> dict[str, str]:
        """A page that is opened from a folder can fetch nothing, so each recording is a script."""
        made = {
            f"{FOLDER}/player.{kind}": "".join(
                (ROOT / file).read_text(encoding="utf-8") for file in matching(f"grader/web/page/replay/*.{kind}")
            )
            for kind in ("js", "css")
        }
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            for name, recording in zip(self.wanted, pool.map(record, self.wanted.values()), strict=True):
                text = base64.b64encode(recording).decode()
                made[f"{FOLDER}/{name}.js"] = f'RECORDINGS.set({json.dumps(name)}, "{text}");\n'
        return made
