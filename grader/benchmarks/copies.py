#!/usr/bin/env python3
"""Counts how many disguised copies the search for copies lists, and how many pairs of independent solutions.

Each pair is compared by itself, with no class to show what is common. It fails unless nine copies in ten are listed, and
at most one independent pair in fifty. Run it with the Python that has copydetect, and nvcc on PATH.
"""

import argparse
import hashlib
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from disguises import disguised
from measure import ROOT

# Those with the longest references, of the exercises that are written from nothing.
COPIED = 30


def specimen(text: str, cache: Path, in_class: bool = True) -> dict[str, object]:
    source = cache / f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.cu"
    ptx = source.with_suffix(".ptx")
    if not source.exists():
        source.write_text(text)
        subprocess.run(
            ["nvcc", "-std=c++17", "-arch=compute_80", "-lineinfo", "-ptx", "-w", source, "-o", ptx], check=False
        )
    return {"text": text, "ptx": str(ptx) if ptx.exists() else "", "in_class": in_class}


def given_code(reference: Path) -> list[str]:
    chapter = ROOT / "chapters" / reference.parent.name
    pages = (chapter / "README.md").read_text() + (chapter / f"{reference.stem}.md").read_text()
    starter = ROOT / "starter" / reference.parent.name / reference.name
    return [starter.read_text(), *re.findall(r"```\w*\n([\s\S]*?)```", pages)]


def listed(job: dict[str, dict[str, object]], folder: Path) -> set[str]:
    (folder / "job.json").write_text(json.dumps(job))
    command = [
        sys.executable,
        "-B",
        ROOT / "grader/classroom/copies/compare.py",
        folder / "job.json",
        folder / "pairs.json",
    ]
    subprocess.run([str(word) for word in command], check=True, env=os.environ | {"PYTHONHASHSEED": "0"})
    return {name for name, pairs in json.loads((folder / "pairs.json").read_text()).items() if pairs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("independent", type=Path, help="a folder for each problem, with one .cu file by each author")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep what is compiled")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        cache = arguments.cache or Path(temporary)
        references = [one for one in ROOT.glob("solutions/[0-9]*/*.cu") if re.fullmatch(r"(?!fix_)\w+", one.stem)]
        copies: dict[str, dict[str, object]] = {}
        for seed, reference in enumerate(sorted(references, key=lambda one: (-one.stat().st_size, one))[:COPIED]):
            text = reference.read_text()
            files = [specimen(disguised(text, seed), cache), specimen(text, cache, in_class=False)]
            if not files[0]["ptx"]:
                sys.exit(f"the copy of {reference.name} does not compile")
            copies[reference.stem] = {"given": given_code(reference), "files": files}
        pairs: dict[str, dict[str, object]] = {}
        for problem in sorted(arguments.independent.iterdir()):
            for two in itertools.combinations(sorted(problem.glob("*.cu")), 2):
                files = [specimen(one.read_text(errors="replace"), cache) for one in two]
                pairs[f"{problem.name}: {two[0].stem} and {two[1].stem}"] = {"given": [], "files": files}
        found, accused = listed(copies, cache), listed(pairs, cache)
    print(f"disguised copies   {len(found)} of {len(copies)} listed; missed: {sorted(copies.keys() - found)}")
    print(f"independent pairs  {len(accused)} of {len(pairs)} listed: {sorted(accused)}")
    sys.exit(10 * len(found) < 9 * len(copies) or 50 * len(accused) > len(pairs))


if __name__ == "__main__":
    main()
