"""The pages in a real Chromium."""

import math
import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.serving import PAGES, browser_path, launch

expect.set_options(timeout=30_000)

#: The least contrast between any text and what lies behind it, as WCAG measures it.
CONTRAST = """() => {
  const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (c) => (c <= 10 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4);
  const light = (rgb) => [0.2126, 0.7152, 0.0722].reduce((sum, w, n) => sum + w * linear(rgb[n]), 0.05);
  const behind = (element) => {
    const colour = parts(getComputedStyle(element).backgroundColor);
    return colour[3] === 0 ? behind(element.parentElement) : colour;
  };
  return Math.min(...Array.from(document.querySelectorAll("body :not(svg, svg *)"), (element) => {
    const ratio = light(parts(getComputedStyle(element).color)) / light(behind(element));
    return Math.max(ratio, 1 / ratio);
  }));
}"""
UNLABELLED = "(all) => all.filter((field) => !field.labels.length && !field.ariaLabel).length"


@pytest.fixture(scope="module")
def browser():
    if browser_path() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def page(browser, client):
    """A page that must raise no error or dialog, break no policy, and ask no other server for anything."""
    home, faults = str(client.base_url), []
    with browser.new_context(base_url=home) as context:
        opened = context.new_page()
        opened.on("console", lambda message: faults.append(message.text))
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        opened.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
        yield opened
    assert faults == []


def visit(page, path):
    page.goto(path)
    expect(page.locator("[aria-busy]")).to_have_count(0)


def test_from_a_search_to_the_evidence(page, filled):
    visit(page, "/")
    page.get_by_role("combobox", name="A verb or a frame").fill("persu")
    expect(page.locator("datalist option").first).to_have_attribute("value", "persuade")
    page.get_by_role("combobox", name="A verb or a frame").fill("Told")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("tell")

    row = page.locator("#np_that")
    expect(row).to_contain_text("your verdict: reject")
    expect(row.locator(".why")).to_be_hidden()
    row.locator("summary").press("Enter")
    expect(row.get_by_text("Misreadings alone would give")).to_be_visible()
    expect(row.get_by_text("only with a person")).to_be_visible()
    expect(page.locator("#dictionaries")).to_contain_text("Agreed")
    expect(page.locator("aside .words").first).to_contain_text(filled.fillers("tell")[0]["word"])
    expect(page.locator("aside .gauges a").first).to_have_text(filled.similar("tell")[0]["similar"])

    row.get_by_role("link", name="More examples").click()
    expect(page.locator(".sentences mark")).to_have_count(len(filled.examples("tell", "np_that", limit=25)))
    page.get_by_label("Frame", exact=False).last.select_option("np_inf")
    page.get_by_role("button", name="Show").click()
    page.get_by_role("link", name="np_inf").first.click()
    expect(page.get_by_role("rowheader", name="tell")).to_be_visible()


def test_bars_are_drawn_to_scale(page, filled):
    visit(page, "/verb/tell")
    frames = [row for row in filled.entry("tell")["frames"] if row["status"] == "accepted"]
    top = math.ceil(10 * max(row["high"] for row in frames)) / 10
    expect(page.locator("#accepted h2")).to_contain_text(f"0 to {top:.0%}")
    assert frames
    for row in frames:
        track, fill, whiskers = (
            page.locator(f"#{row['frame']} .bar .{part}").bounding_box()
            for part in ("track", "fill", "interval")
        )
        drawn = fill["width"], whiskers["x"] - track["x"], whiskers["x"] + whiskers["width"] - track["x"]
        wanted = [row[name] / top * track["width"] for name in ("share", "low", "high")]
        assert drawn == pytest.approx(wanted, abs=3)


def test_comparing_corpora_and_reading_the_charts(page, filled):
    visit(page, "/compare?fdr=1")
    page.get_by_label("First").select_option("ferry")
    page.get_by_label("Second").select_option("harbour")
    page.get_by_label("Least uses").fill("1")
    page.get_by_role("button", name="Compare").click()
    ranked = filled.compare("ferry", "harbour", min_count=1, fdr=1)
    expect(page.get_by_role("rowheader")).to_have_text([row["verb"] for row in ranked])

    page.get_by_role("link", name="History").click()
    words = page.get_by_role("img", name="The text").locator(".line1 circle")
    expect(words).to_have_count(3)
    heights = [circle.bounding_box()["y"] for circle in words.all()]
    assert heights[0] > heights[1] > heights[2]
    expect(page.get_by_role("img", name="example: precision and recall").locator("circle")).to_have_count(4)


def test_users_text_stays_text(page):
    for path in (
        "/",
        "/verb/juggle",
        "/compare",
        "/history",
        '/search?q="><b id=planted>',
        "/examples/juggle",
    ):
        visit(page, path)
        assert page.locator("#planted, main script, main img").count() == 0
        assert "planted" in page.locator("main").text_content()
    sentence = page.locator(".sentence", has_text="Zoë")
    expect(sentence).to_contain_text('<script>alert(1)</script> "plates" & {{7*7}}')
    expect(sentence.locator("mark")).to_have_text("juggled")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (320, "dark")])
def test_every_page_fits_and_can_be_read(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    for path in (*PAGES, "/verb/juggle", "/api"):
        visit(page, path)
        page.locator("details").evaluate_all("(all) => all.forEach((one) => { one.open = true; })")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.evaluate(CONTRAST) >= 4.5, path
        assert page.locator("h1").count() == 1, path
        assert page.locator("input, select").evaluate_all(UNLABELLED) == 0, path
    red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) < 128) == (scheme == "dark")


def test_the_pages_work_without_scripts(browser, client):
    with browser.new_context(base_url=str(client.base_url), java_script_enabled=False) as context:
        page = context.new_page()
        page.goto("/search?q=told")
        page.get_by_role("link", name="Fillers in full").click()
        expect(page.get_by_role("heading", name="subject")).to_be_visible()
