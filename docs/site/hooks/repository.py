"""The repository's files, and their places in the site. Every path is from the repository's root."""

from __future__ import annotations

import logging
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
IMAGES = {".svg", ".png", ".jpg", ".gif"}
LANGUAGES = {
    ".cu": "cuda",
    ".cuh": "cuda",
    ".cpp": "cpp",
    ".h": "cpp",
    ".py": "python",
    ".toml": "toml",
    ".json": "json",
}

# A warning given to this log fails a strict build.
log = logging.getLogger("mkdocs.hooks.pmpp")


def matching(pattern: str) -> list[Path]:
    return sorted(path.relative_to(ROOT) for path in ROOT.glob(pattern))


def address_of(file: Path) -> str:
    """The name by which MkDocs knows a file. One that is neither a page nor an image gets a page that lists it."""
    if file == Path("docs/README.md"):
        return "index.md"
    if file == Path("README.md"):
        return "overview.md"
    # Web hosts often refuse to serve hidden folders.
    name = re.sub(r"(^|/)\.", r"\1dot-", file.as_posix())
    return name if file.suffix == ".md" or file.suffix in IMAGES else f"{name}.md"


def listing(file: Path) -> str:
    """The file as a block of code."""
    text = (ROOT / file).read_text(encoding="utf-8", errors="replace").rstrip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{LANGUAGES.get(file.suffix, 'text')}\n{text}\n{fence}\n"
