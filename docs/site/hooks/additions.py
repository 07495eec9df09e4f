"""What the site adds to the workbook's pages: figures to play with, the list of chapters, and folded solutions."""

from __future__ import annotations

import re
from pathlib import Path

from contents import title_of
from repository import ROOT, listing, log, matching

# Each figure of docs/site/figures goes at the end of one section of a lesson.
FIGURES = [
    ("sectors", "03-tiling", "Coalescing"),
    ("banks", "03-tiling", "Bank conflicts"),
    ("reduction", "06-reduction", "What the tree costs"),
    ("scan", "07-scan", "Scanning a tile"),
]

SOLUTIONS = {
    ".naive": "Naive solution: right, but misses a goal",
    "": "Reference solution: meets every goal",
    ".tuned": "Tuned solution: built for speed on a GPU",
    ".library": "Library solution: the one to beat",
}


def with_figures(page: Path, text: str) -> str:
    for name, chapter, heading in FIGURES:
        if page != Path("chapters", chapter, "README.md"):
            continue
        section = re.search(rf"^## {heading}\n.*?(?=^## )", text, re.MULTILINE | re.DOTALL)
        if section is None:
            log.warning('%s has no section "%s" for the figure %s: see %s', page, heading, name, __file__)
            continue
        figure = (ROOT / "docs/site/figures" / f"{name}.md").read_text(encoding="utf-8")
        text = f"{text[: section.end()]}{figure}\n{text[section.end() :]}"
    return text


def with_chapters(text: str) -> str:
    """For a page of docs/ that has the comment."""
    lessons = "".join(f"- [{title_of(lesson)}](../{lesson})\n" for lesson in matching("chapters/*/README.md"))
    return text.replace(
        "<!-- chapters -->", f'<section class="chapters" markdown>\n\n## Chapters\n\n{lessons}\n</section>'
    )


def with_solutions(page: Path, text: str) -> str:
    if page.parts[0] != "chapters":
        return text
    folds = []
    for variant, title in SOLUTIONS.items():
        file = Path("solutions", page.parent.name, f"{page.stem}{variant}.cu")
        if (ROOT / file).is_file():
            # A search should not give a solution away.
            opening = f'<details class="solution" data-search-exclude markdown><summary>{title}</summary>'
            folds.append(f"{opening}\n\n`{file}`\n\n{listing(file)}\n</details>\n")
    return "\n".join([text, "## Solutions\n", *folds]) if folds else text
