"""Runs a command and measures it, for the benchmarks in this folder."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PMPP = os.environ.get("PMPP", str(ROOT / "build/bin/pmpp"))


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float  # the peak of the largest process


def measure(command: list[str], variables: dict[str, str] | None = None, folder: Path | None = None) -> Cost:
    """Stops the benchmark if the command fails."""
    started = time.monotonic()
    environment = os.environ | (variables or {})
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment, cwd=folder, text=True
    ) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    if status != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{output}")
    return Cost(time.monotonic() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
