"""Turns links between the repository's files into links within the site."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from dialect import outside_code
from repository import IMAGES, ROOT, address_of, log

LINK = re.compile(r"(?P<image>!?)\[(?P<words>(?:[^][]|\[[^][]*\])*)\]\((?P<target>[^()\s]+)\)")


@dataclass
class Links:
    """Also collects the images and the source files that the pages link to, which the site must then hold."""

    with_solutions: bool
    images: set[Path] = field(default_factory=set)
    sources: set[Path] = field(default_factory=set)

    def rewrite(self, page: Path, text: str) -> str:
        return outside_code(text, lambda prose: LINK.sub(lambda link: self._rewrite_one(page, link), prose))

    def _rewrite_one(self, page: Path, link: re.Match[str]) -> str:
        url = urlsplit(link["target"])
        if url.scheme or not url.path:
            return link[0]
        file = Path(posixpath.normpath(page.parent / unquote(url.path)))
        if (ROOT / file / "README.md").is_file():
            file /= "README.md"
        if file.is_relative_to("solutions") and not self.with_solutions:
            return link["words"]
        if file.is_absolute() or ".." in file.parts or not (ROOT / file).exists():
            log.warning("%s links to %s, which is not in the repository", page, link["target"])
            return link["words"]
        if (ROOT / file).is_dir():
            return link["words"]

        is_page = file.suffix == ".md" and (len(file.parts) == 1 or file.parts[0] in ("chapters", "docs"))
        if file.suffix in IMAGES:
            self.images.add(file)
        elif not is_page:
            self.sources.add(file)
        address = posixpath.relpath(f"/{address_of(file)}", posixpath.dirname(f"/{address_of(page)}"))
        anchor = f"#{url.fragment}" if url.fragment and is_page else ""
        return f"{link['image']}[{link['words']}]({address}{anchor})"
