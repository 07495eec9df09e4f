"""Uses the site as a reader does, from a folder and with no network."""

from __future__ import annotations

import pytest
from places import ROOT, address
from playwright.sync_api import Page, expect


def test_the_front_page_shows_a_bug_and_how_to_start_in_one_screen(page: Page) -> None:
    page.goto(address("index.html"))
    expect(page.locator(".terminal")).to_contain_text("race: two threads")
    for part in (".terminal", "pre:has-text('pmpp init')", "a:text('Read chapter 1')"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_navigation_leads_from_the_front_page_through_a_lesson_to_its_task(page: Page) -> None:
    page.goto(address("index.html"))
    page.locator(".md-tabs").get_by_role("link", name="Chapters").click()
    expect(page.locator("h1")).to_contain_text("1. Data parallelism")
    page.locator(".md-sidebar--primary").get_by_role("link", name="6. Reduction").click()
    expect(page.locator("h1")).to_contain_text("6. Reduction")
    page.get_by_role("link", name="Next: vectorsum").click()
    expect(page.locator("h1")).to_contain_text("vectorsum")


def test_the_front_page_lists_the_chapters_and_replays_a_race(page: Page) -> None:
    page.goto(address("index.html"))
    expect(page.locator(".chapters li a")).to_have_count(len(list(ROOT.glob("chapters/*/README.md"))))
    page.locator(".replay .mark button").last.click()
    expect(page.locator(".replay .raced")).to_have_count(1)
    expect(page.locator(".replay .source [aria-current]")).to_contain_text("partial[t] += partial[t + stride]")


def test_each_lesson_with_a_replay_can_be_stepped_through(page: Page) -> None:
    lessons = [file for file in ROOT.glob("chapters/*/README.md") if "<!-- replay: " in file.read_text()]
    assert len(lessons) >= 12
    for lesson in lessons:
        page.goto(address(f"chapters/{lesson.parent.name}/index.html"))
        page.locator(".replayed summary").click()
        page.get_by_role("slider", name="Step").press("End")
        page.keyboard.press("Home")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".replay .controls output")).to_contain_text("step 2 of")
        expect(page.locator(".replay .variables button").first).to_be_visible()


def test_the_reference_leads_to_doxygen_and_back(page: Page) -> None:
    page.goto(address("CONTRIBUTING.html"))
    page.locator(".md-sidebar--primary").get_by_role("link", name="The grader's code").click()
    page.get_by_role("link", name="judge/check.h").click()
    expect(page.locator("body")).to_contain_text("Grades one file")
    page.go_back()
    page.get_by_role("link", name="Back to the workbook").click()
    expect(page.locator(".front")).to_be_visible()


def test_search_finds_a_section(page: Page) -> None:
    page.goto(address("index.html"))
    page.get_by_role("textbox", name="Search").press_sequentially("bank conflicts")
    page.locator(".md-search-result a[href*='03-tiling'][href$='#bank-conflicts']").click()
    expect(page.locator("#bank-conflicts")).to_be_in_viewport()


@pytest.mark.parametrize(("title", "code"), [("Hint 1", "atomicAdd"), ("Reference solution", "__global__")])
def test_hints_and_solutions_are_folded_until_asked_for(page: Page, title: str, code: str) -> None:
    page.goto(address("chapters/06-reduction/vectorsum.html"))
    fold = page.locator("details", has_text=title)
    inside = fold.locator("code", has_text=code).first
    expect(inside).to_be_hidden()
    fold.locator("summary").click()
    expect(inside).to_be_visible()


def test_a_formula_is_drawn(page: Page) -> None:
    page.goto(address("chapters/03-tiling/index.html"))
    expect(page.locator("math").first).to_be_visible()
    expect(page.locator("math").first).not_to_contain_text("\\")


@pytest.mark.parametrize("name", ["index.html", "chapters/03-tiling/index.html", "docs/findings/race.html"])
def test_a_page_fits_a_phone(page: Page, name: str) -> None:
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(address(name))
    assert page.evaluate("document.querySelector('.md-main').scrollWidth") <= 360
