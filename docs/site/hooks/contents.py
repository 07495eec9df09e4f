"""Which pages the site has, and in what order."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from repository import ROOT, address_of, matching

Outline = str | list[Any] | dict[str, Any]


def pages() -> list[Path]:
    found = [*matching("*.md"), *matching("chapters/**/*.md"), *matching("docs/**/*.md")]
    return [page for page in found if not page.is_relative_to("docs/site")]


def folder_pages(folder: Path) -> list[str]:
    """A folder's README, and then its other pages in the order in which the README last links to them."""
    readme = folder / "README.md"
    text = (ROOT / readme).read_text(encoding="utf-8")
    others = [page for page in matching(f"{folder}/*.md") if page != readme]
    return [address_of(page) for page in [readme, *sorted(others, key=lambda page: text.rfind(f"]({page.name})"))]]


def title_of(page: Path) -> str:
    return (ROOT / page).read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def expand(entry: Outline, placed: set[str]) -> Outline:
    """An entry of `nav`, with the site's addresses in place of the repository's paths."""
    if isinstance(entry, list):
        return [expand(item, placed) for item in entry]
    if isinstance(entry, dict):
        return {title: expand(item, placed) for title, item in entry.items()}
    if entry == "chapters":
        lessons = matching("chapters/*/README.md")
        return [{title_of(lesson): expand(str(lesson.parent), placed)} for lesson in lessons]
    if (ROOT / entry).is_dir():
        addresses = folder_pages(Path(entry))
        placed.update(addresses)
        return addresses
    placed.add(address_of(Path(entry)))
    return address_of(Path(entry))


def navigation(outline: list[Any]) -> list[Any]:
    placed: set[str] = set()
    sections = expand(outline, placed)
    assert isinstance(sections, list)
    (last,) = sections[-1].values()
    last.extend(address for address in map(address_of, pages()) if address not in placed)
    return sections
