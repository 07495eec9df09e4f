"""Uses `pmpp serve` as a learner does."""

from __future__ import annotations

import http.client
import json
import re
import subprocess
from collections.abc import Iterator
from urllib.parse import urlsplit

import pytest
from places import PMPP, ROOT
from playwright.sync_api import Browser, Page, expect
from serving import Served, serving, type_over

expect.set_options(timeout=60_000)

SUM = (ROOT / "grader/tests/inspect/plain/vectorsum.cu").read_text()


@pytest.fixture(scope="module")
def served(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Served]:
    with serving(tmp_path_factory.mktemp("home") / "my work") as running:
        yield running


@pytest.fixture
def tab(browser: Browser, served: Served) -> Iterator[Page]:
    """The test fails if a script throws, or if the page asks any other server for anything."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    page = context.new_page()
    faults: list[str] = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("request", lambda sent: None if sent.url.startswith((served.address, "data:")) else faults.append(sent.url))
    yield page
    context.close()
    assert faults == []


def open_exercise(tab: Page, served: Served, exercise: str) -> None:
    tab.goto(f"{served.address}#{exercise}")
    expect(tab.locator("#task h1")).to_have_text(exercise)


def ask(served: Served, path: str, method: str = "GET", **headers: str) -> tuple[int, str]:
    """The path goes as it is, which no browser would allow."""
    connection = http.client.HTTPConnection("127.0.0.1", urlsplit(served.address).port)
    connection.request(method, path.replace("TOKEN", urlsplit(served.address).path.strip("/")), headers=headers)
    response = connection.getresponse()
    return response.status, response.read().decode(errors="replace")


def test_a_learner_goes_from_the_starter_to_a_pass(tab: Page, served: Served) -> None:
    tab.goto(served.address)
    expect(tab.locator("#task h1")).to_have_text("vectoradd")
    expect(tab.locator("#task")).not_to_contain_text("Hint 1")
    tab.get_by_role("tab", name="Hints").click()
    tab.get_by_role("button", name="Show hint 1").click()
    expect(tab.locator("#shown-hints h3")).to_have_text(["Hint 1 of 3"])

    type_over(tab, (ROOT / "chapters/01-data-parallelism/vectoradd.no_guard.cu").read_text())
    tab.keyboard.press("Control+S")
    expect(tab.locator("#headline")).to_contain_text("FAIL")
    expect(tab.locator(".CodeMirror .note.bad").first).to_contain_text("out-of-bounds")
    tab.get_by_role("button", name=re.compile("^Read")).click()
    expect(tab.locator("#lesson h1")).to_contain_text("1. Data parallelism")

    reference = (ROOT / "solutions/01-data-parallelism/vectoradd.cu").read_text()
    type_over(tab, reference)
    tab.get_by_role("button", name="Save and check").click()
    expect(tab.locator("#headline")).to_contain_text("PASS")
    expect(tab.locator(".goals .good")).to_have_count(4)
    expect(tab.locator(".CodeMirror .note")).to_have_count(0)
    assert served.file("vectoradd").read_text() == reference
    listed = json.loads(subprocess.check_output([PMPP, "list", "--json"], cwd=served.workspace))
    assert listed["exercises"][0]["status"] == "done"

    tab.get_by_role("tab", name="Profile").click()
    expect(tab.frame_locator("#profile iframe").locator("body")).to_contain_text("memory bandwidth")
    tab.get_by_role("button", name="Go on to grayscale").click()
    expect(tab.locator("#task h1")).to_have_text("grayscale")


def test_a_race_is_stepped_through_back_and_forth_by_keyboard(tab: Page, served: Served) -> None:
    open_exercise(tab, served, "vectorsum")
    type_over(tab, SUM.replace("__syncthreads();", "if (stride < 32) __syncthreads();"))
    tab.keyboard.press("Control+S")
    expect(tab.locator("#findings")).to_contain_text("race")
    expect(tab.locator(".mark").first).to_be_visible()
    tab.get_by_label("Case", exact=True).fill("n=300")
    tab.keyboard.press("Enter")

    status, line = tab.locator(".status"), tab.locator(".source [aria-current]")
    accesses = tab.locator(".mark").first.get_by_role("button")
    expect(accesses).to_have_text(
        ["thread 0 reads partial[4][0], line 13", "thread 32 writes partial[4][0], line 10"],
    )
    raced = tab.locator("[data-array=partial] .raced")
    accesses.first.press("Enter")
    expect(status).to_contain_text("Line 13: thread 0 reads partial[4][0], which has no value")
    expect(raced).to_have_text("·")
    accesses.last.press("Enter")
    expect(status).to_contain_text("Line 10: thread 32 writes partial[4][0] = ")
    expect(raced).not_to_have_text("·")
    expect(tab.locator("[data-array=partial] .traffic")).to_contain_text("32 lanes write: 32 banks, 1 wavefront")

    tab.keyboard.press("ArrowLeft")
    expect(line).to_contain_text("for (int i")
    expect(tab.locator("[data-array=partial] [data-cell='32']")).to_have_text("·")
    tab.keyboard.press("Shift+ArrowRight")
    expect(status).to_have_text("Line 12: thread 32 waits at the barrier.")

    tab.locator(".threads").press("ArrowUp")
    expect(status).to_have_text("Line 12: thread 0 waits at the barrier.")
    tab.keyboard.press("Shift+Tab")
    tab.get_by_role("button", name="On a line").press("Enter")
    expect(status).to_contain_text("thread 0 reads partial[2][0], which has no value (from thread 16 on line 13)")
    expect(tab.locator(".threads .active")).to_have_count(16)
    tab.get_by_role("button", name="t = 0").press("Enter")
    expect(tab.locator(".lanes li")).to_have_text([str(lane) for lane in range(32)])

    tab.locator("[data-array=partial] [data-cell='40']").click()
    expect(status).to_contain_text("Line 10: thread 40 writes partial[5][0] = ")


def test_a_file_that_another_editor_has_changed_is_never_overwritten(tab: Page, served: Served) -> None:
    file = served.file("blur")
    open_exercise(tab, served, "blur")
    file.write_text("#error theirs\n")
    expect(tab.locator(".CodeMirror")).to_contain_text("#error theirs")

    type_over(tab, "#error mine\n")
    file.write_text("#error theirs, again\n")
    tab.keyboard.press("Control+S")
    expect(tab.locator("#notice")).to_contain_text("It has not been overwritten")
    assert file.read_text() == "#error theirs, again\n"
    assert (served.workspace / ".pmpp/replaced/blur.1.cu").read_text() == "#error mine\n"

    tab.locator("#notice button").click()
    expect(tab.locator(".CodeMirror-line").first).to_have_text("#error theirs, again")
    tab.keyboard.press("Control+Z")
    expect(tab.locator(".CodeMirror-line").first).to_have_text("#error mine")


def test_source_and_output_stay_text(tab: Page, served: Served) -> None:
    markup = "<img src=x id=planted>"
    open_exercise(tab, served, "vectorsum")
    type_over(tab, "#include <cstdio>\n" + SUM.replace("float own = 0;", f'float own = 1; printf("{markup}\\n");'))
    tab.keyboard.press("Control+S")
    expect(tab.locator(".printed")).to_contain_text(markup)
    expect(tab.locator(".source")).to_contain_text(markup)
    expect(tab.locator("#planted")).to_have_count(0)


def test_a_lesson_has_its_pictures_and_fits_a_phone(tab: Page, served: Served) -> None:
    tab.set_viewport_size({"width": 360, "height": 740})
    open_exercise(tab, served, "transpose")
    tab.get_by_role("tab", name="Task").press("ArrowRight")
    expect(tab.locator("#lesson table").first).to_be_visible()
    assert tab.locator("#lesson img").first.evaluate("picture => picture.decode().then(() => picture.width)") > 0
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360


def test_nothing_answers_without_the_token(browser: Browser, served: Served) -> None:
    page = browser.new_page()
    response = page.goto(served.address[:-33])
    assert response and response.status == 403
    expect(page.locator("body")).to_contain_text("Open the whole address")
    page.close()
    assert ask(served, "/TOKEN/api/list")[0] == 200
    for path in ("/api/list", "/page.js", f"/{'0' * 32}/api/list", "/TOKENx/api/list", "/enter/", "/enter/TOKEN"):
        assert ask(served, path)[0] == 403, path


def test_another_site_is_refused_even_with_the_token(browser: Browser, served: Served) -> None:
    before = served.file("sort").read_text()
    digest = json.loads(ask(served, "/TOKEN/api/text?exercise=sort")[1])["digest"]
    save = f"api/save?exercise=sort&digest={digest}"
    page = browser.new_page()
    # To a browser, the same server under its other name is another site.
    page.route("**/foreign", lambda route: route.fulfill(content_type="text/html", body="<p>another site"))
    page.goto(f"http://127.0.0.1:{urlsplit(served.address).port}/foreign")
    with page.expect_response(served.address + save) as answer:
        page.evaluate(
            "to => Object.assign(document.body.appendChild(document.createElement('form')), to).submit()",
            {"action": served.address + save, "method": "POST"},
        )
    assert answer.value.status == 403
    page.close()
    assert ask(served, f"/TOKEN/{save}", "POST")[0] == 403
    assert ask(served, f"/TOKEN/{save}")[0] == 404
    assert ask(served, "/TOKEN/api/list", Host="elsewhere.example")[0] == 403
    assert ask(served, "/TOKEN/api/list", Host="localhost.elsewhere.example:80")[0] == 403
    assert served.file("sort").read_text() == before
    # A forwarded port has a number of its own.
    assert ask(served, "/TOKEN/api/list", Host="localhost:1234", Origin="http://localhost:1234")[0] == 200


def test_no_path_leads_out_of_the_workspace(tab: Page, served: Served) -> None:
    outside = served.workspace.parent / "outside.md"
    outside.write_text("private")
    (served.workspace / "chapters/link.md").symlink_to(outside)
    assert ask(served, "/TOKEN/book/chapters/02-grids/blur.md")[0] == 200
    for path in ("../outside.md", "chapters/../../outside.md", "chapters/%2e%2e/%2e%2e/outside.md", "chapters/link.md"):
        assert ask(served, f"/TOKEN/book/{path}") == (404, "There is no such page.\n")
    assert ask(served, f"/TOKEN/book/chapters/{outside}".replace(" ", "%20"))[0] == 404
    assert ask(served, "/TOKEN/book/chapters/../solutions/02-grids/blur.cu")[0] == 404
    assert ask(served, "/TOKEN/api/text?exercise=../../outside.md")[0] == 422

    served.file("merge").unlink()
    (served.workspace / "starter/08-sorting/merge.cu").symlink_to(outside)
    tab.goto(f"{served.address}#merge")
    expect(tab.locator("#notice")).to_contain_text("leads out of the workspace")
    expect(tab.locator("body")).not_to_contain_text("private")


def test_it_listens_on_loopback_alone_and_shares_its_port_with_nobody(served: Served) -> None:
    port = urlsplit(served.address).port
    sockets = subprocess.check_output(["ss", "-Hltn", f"sport = :{port}"], text=True).splitlines()
    assert [line.split()[3] for line in sockets] == [f"127.0.0.1:{port}"]
    second = subprocess.run(
        [PMPP, "serve", "--port", str(port)], cwd=served.workspace, capture_output=True, timeout=60, check=False
    )
    assert second.returncode == 2
    assert b"cannot listen on port" in second.stderr
