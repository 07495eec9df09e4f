"""The events of MkDocs by which the repository's pages become the site."""

from __future__ import annotations

import contents
import offline
from additions import with_chapters, with_figures, with_solutions
from blocks import with_special_blocks
from dialect import from_github
from links import Links
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Link, Navigation, Section
from mkdocs.structure.pages import Page
from replays import Replays
from repository import ROOT, address_of, listing


def on_files(files: Files, config: MkDocsConfig) -> Files:
    links = Links(with_solutions=config.extra["solutions"])
    replays = Replays()
    config.nav = contents.navigation(config["nav"])
    for page in contents.pages():
        text = with_figures(page, (ROOT / page).read_text(encoding="utf-8"))
        text = replays.place(page, with_chapters(text))
        if links.with_solutions:
            text = with_solutions(page, text)
        text = with_special_blocks(links.rewrite(page, from_github(text)))
        files.append(File.generated(config, address_of(page), content=text))
    for address, content in replays.files().items():
        files.append(File.generated(config, address, content=content))
    for image in sorted(links.images):
        files.append(File.generated(config, address_of(image), abs_src_path=str(ROOT / image)))
    for source in sorted(links.sources):
        text = f"---\nsearch:\n  exclude: true\nhide: [toc]\n---\n\n# `{source}`\n\n{listing(source)}"
        files.append(File.generated(config, address_of(source), content=text, inclusion=InclusionLevel.NOT_IN_NAV))
    files.append(File.generated(config, config.extra["polyfills"][0], content=offline.search_script(files)))
    return files


def on_nav(nav: Navigation, **_: object) -> Navigation:
    reference = nav.items[-1]
    assert isinstance(reference, Section)
    reference.children.append(Link("The grader's code", "api/index.html"))
    return nav


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    if not page.is_homepage:
        return markdown
    page.meta["hide"] = ["navigation", "toc", "footer"]
    return f'<div class="front" markdown>\n\n{markdown}\n\n</div>'
