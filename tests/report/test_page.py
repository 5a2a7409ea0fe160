"""The page, as headless Chromium shows it."""

import shutil
from xml.etree import ElementTree

import numpy as np
import pytest

import semgauge
from semgauge import parent, smatch
from tests import generate
from tests.commands import SYSTEMS, command

pytestmark = pytest.mark.browser
BOX = "x => x.getBoundingClientRect()"
MARKUP = '<img/src=x/onerror=document.title=1></style><script>alert("$x$")</script>'


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path, monkeypatch):
    """Opens page.html, and checks that it loads nothing else and logs no error."""
    monkeypatch.chdir(tmp_path)
    page, events = browser.new_page(offline=True), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))

    def open_page(comparison=None, title=None):
        if comparison:
            comparison.to_html("page.html", title=title)
        page.goto(address := (tmp_path / "page.html").as_uri())
        assert events == [address]
        return page

    yield open_page
    page.close()


@pytest.mark.parametrize("metric", SYSTEMS)
def test_each_metric_fits_a_wide_and_a_narrow_window(run, show, metric):
    assert run(*command(metric, *SYSTEMS[metric]), "--html", "page.html")[0] == 0
    page = show()
    assert page.locator("#worst .card:visible").count() >= 3
    assert page.locator("#changed .card:visible").count() >= 3
    assert page.locator("#buckets figure").count() or metric == "wordsim"
    for width in (1200, 380):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_dots_and_bars_stand_where_the_axis_says(show):
    result = smatch.score(*generate.graph_pairs(50, 8, 0.3))
    comparison = semgauge.compare(result)
    page = show(comparison)
    ticks = page.locator("#scores .tick").all()
    places = [(box := tick.evaluate(BOX))["x"] + box["width"] / 2 for tick in ticks]
    dot, bar = (page.locator(f"#scores .dot {tag}").evaluate(BOX) for tag in ("circle", "path"))
    seen = [dot["x"] + dot["width"] / 2, bar["x"], bar["x"] + bar["width"]]
    values = np.interp(seen, places, [float(tick.text_content()) for tick in ticks])
    assert values == pytest.approx(comparison.estimates["smatch"]["f1"][:3], abs=5e-4)


def test_a_pair_is_laid_out_and_marked(show):
    gold = "(g / go :polarity - :ARG0 (y / boy :ARG1-of (s / see :ARG0 g)))"
    graphs = "(a / go :ARG0 (b / girl))", gold
    page = show(semgauge.compare(smatch.score(*graphs, keep_input=True)))
    assert page.locator("pre").first.inner_text().splitlines() == [
        "(g / go",
        "   :ARG0 (y / boy)",
        '   :polarity "-"',
        "   :ARG0-of (s / see",
        "      :ARG1 y))",
    ]
    assert [page.locator(f"pre .{x}").all_inner_texts() for x in ("missing", "surplus")] == [
        ["y / boy", ':polarity "-"', ":ARG0-of", "s / see", ":ARG1 y"],
        ["b / girl"],
    ]
    tallies = [x.locator("li").all_inner_texts() for x in page.locator(".tallies > div").all()]
    assert [sorted(tally) for tally in tallies] == [
        ["boy \N{MULTIPLICATION SIGN}1", "see \N{MULTIPLICATION SIGN}1"],
        ["girl \N{MULTIPLICATION SIGN}1"],
        [
            ":ARG0 \N{MULTIPLICATION SIGN}1",
            ":ARG1 \N{MULTIPLICATION SIGN}1",
            ":polarity \N{MULTIPLICATION SIGN}1",
        ],
        ["none"],
    ]


def test_an_example_shows_unsupported_words_and_uncovered_entries(show):
    example = ["a cheap pub"], ["a cheap cafe"], [{"type": "cafe", "price": "cheap"}]
    page = show(semgauge.compare(parent.score(*example, keep_input=True)))
    assert page.locator(".card p mark").all_inner_texts() == ["pub"]
    assert page.locator(".entries .missing").all_inner_texts() == ["type cafe"]
    assert page.locator(".entries .matched").all_inner_texts() == ["price cheap"]
    assert page.locator(".tallies li").all_inner_texts() == [
        "type \N{MULTIPLICATION SIGN}1",
        "pub \N{MULTIPLICATION SIGN}1",
    ]


@pytest.mark.parametrize("count", [1, 3, 4, 50])
def test_charts_are_sorted_and_named_and_can_be_saved(show, count):
    noise = np.random.default_rng(0).random((count, 40)) / 10
    scores = {f"<s&{i}\x08": {"x": noise[i] + i * 7 % 11} for i in range(count)}
    comparison = semgauge.compare(scores, features={"half\0": ["a\x1b", "b"] * 20})
    page = show(comparison)
    names = page.locator("#scores .dot text:first-of-type").all_text_contents()
    best_first = sorted(scores, key=lambda name: -scores[name]["x"].mean())
    assert names == [name.replace("\x08", " ") for name in best_first]
    assert page.locator("#buckets rect").count() == 2 * count
    for link in page.locator("figure .save").all():
        with page.expect_download() as saving:
            link.click()
        assert "<s&0 " in ElementTree.parse(saving.value.path()).getroot().itertext()
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("metric", ["smatch", "parent"])
def test_markup_stays_text(show, metric):
    if metric == "smatch":
        graphs = [f'# ::id {MARKUP}\n(a / <b> :<i> "<u>")'] * 2
        result = smatch.score(graphs, ["(a / b)"] * 2, keep_input=True)
    else:
        result = parent.score([MARKUP] * 2, [MARKUP] * 2, [{MARKUP: "<u>"}] * 2, keep_input=True)
    name = f'"{MARKUP}'
    page = show(
        semgauge.compare({name: result, "b": result}, features={MARKUP: [MARKUP, "b"]}), name
    )
    assert page.locator("img, script, u").count() == 0
    assert page.locator("h1").inner_text() == page.title() == name
    assert name in page.locator("#table-scores").text_content()
    assert page.locator("figcaption span").last.inner_text() == MARKUP


def test_the_page_does_not_grow_with_the_items(show, tmp_path):
    predictions, references, tables = (some * 731 for some in generate.parent_examples(100))
    predictions[5] = ["long"] * 50_000
    results = {
        name: parent.score(texts, references, tables, keep_input=True)
        for name, texts in (("a", predictions), ("b", predictions[::-1]))
    }
    page = show(semgauge.compare(results, features={"id": list(map(str, range(73_100)))}))
    assert (tmp_path / "page.html").stat().st_size < 250_000
    assert page.locator("*").count() < 6000
