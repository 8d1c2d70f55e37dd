"""The page in headless Chromium, by keyboard."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import factmill
from tests.explorer.serving import serving
from tests.kb.review.stored_kb import MARKUP

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def page(browser, disputed_kb):
    with serving(disputed_kb) as server, browser.new_context(base_url=server.url) as context:
        page, faults, urls = context.new_page(), [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: urls.append(request.url))
        yield page
        assert page.locator("main img, a[href^=javascript]").count() == 0
    assert faults == []
    assert all(url.startswith(server.url) for url in urls)


def test_from_search_to_shaded_evidence_and_on_to_a_neighbour(page):
    page.goto("/")
    expect(page.locator(".tile", has_text="facts")).to_have_text("2facts")
    page.keyboard.type("/lovel\n")
    expect(page.locator("h1")).to_have_text("Ada Lovelace")
    page.keyboard.type("jj\n")
    expect(page.locator(".legend")).to_have_text("what the model looked at")
    text = page.locator("[open] blockquote")
    expect(text).to_have_text(f"😀 {MARKUP} Ada Lovelace was born in London in 1815.")
    expect(text.locator("mark")).to_have_text(["Ada Lovelace", "London"])
    assert {"born", "in"} & {*text.locator('.word[style="--weight: 1;"]').all_inner_texts()}
    page.locator(".graph a").press("Enter")
    expect(page.locator("h1")).to_have_text("London")


def test_overruling_a_conflict_and_judging_a_sample(page, disputed_kb):
    page.goto("/#/conflicts")
    expect(page.locator("cite")).to_have_text(["Ada Lovelace", f"Byron {MARKUP}"])
    page.keyboard.type("jja")
    expect(page.locator("[data-verdict=accepted] .triple .object")).to_have_text("1816")
    expect(page.locator("#notice")).to_be_empty()
    with factmill.open(disputed_kb) as kb:
        assert kb.sql("select object from facts where review > ''").fetchall() == [("1816",)]

    page.get_by_role("link", name="Review").press("Enter")
    page.get_by_role("button", name="Draw a new sample").press("Enter")
    expect(page.locator("article:focus .triple .object")).to_have_text("London")
    page.keyboard.press("r")
    expect(page.locator(".estimate b")).to_have_text("50%")
    page.keyboard.press("u")
    expect(page.locator(".decision")).to_have_count(1)


def test_the_query_box_and_the_dark_theme(page):
    page.goto("/#/query")
    page.locator("textarea:focus").fill("select title from documents order by title")
    page.keyboard.press("Control+Enter")
    expect(page.locator("td")).to_have_text(["Ada Lovelace", f"Byron {MARKUP}"])
    page.get_by_role("button", name="SPARQL").press("Enter")
    page.get_by_role("button", name="Run").press("Enter")
    expect(page.locator("td")).to_have_text(["Ada Lovelace", "London", "1815"])
    page.locator("#theme").press("Enter")
    expect(page.locator("html")).to_have_css("background-color", "rgb(19, 21, 25)")
