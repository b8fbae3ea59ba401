"""The page, in Chromium."""

import shutil
from dataclasses import replace

import pytest
from summary_samples import PUNCTURE, timed

from vidgist.render import render
from vidgist.result import Result
from vidgist.stages.core.transcript import Chapter, Point, Summary, Transcript

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")

HELLO, *REST = timed("Hello there." + PUNCTURE, speakers=("A", "B")).sentences
RESULT = Result(
    "talk.mp4",
    Transcript((replace(HELLO, removed="intro"), *REST), title="Tire repair"),
    Summary(
        "The speakers mend a tire.",
        (Point("Press the patch firmly.", 40.7, 44.5),),
        (Chapter("Finding the hole", 5, 25), Chapter("Patching", 25, 55)),
    ),
    url="https://www.youtube.com/watch?v=abc",
)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result's page, which must load nothing else and raise no error."""
    file = tmp_path / "page.html"
    page = browser.new_page(offline=True)
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))

    def open_page(result):
        file.write_text(render(result, "html"), "utf-8")
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert (requests, errors) == ([file.as_uri()], [])


def test_points_and_chapters_lead_to_their_passage_and_moment(show):
    page = show(RESULT)
    assert page.get_attribute("#points .time", "href") == f"{RESULT.url}&t=40s"
    page.press("#points .jump", "Enter")
    assert page.inner_text(":target").startswith("Press the patch firmly onto")
    page.click(".timeline a:last-child")
    assert page.inner_text(":target").startswith("Roughen the rubber")


def test_an_untimed_point_is_found_by_its_words(show):
    summary = Summary("Tires.", (Point("Press the patch firmly."),))
    page = show(Result("x", Transcript.from_texts(PUNCTURE.splitlines()), summary))
    page.click("#points .jump")
    assert page.inner_text(":target").startswith("Press the patch firmly onto")


def test_search_filters_and_a_jump_clears_it(show):
    page = show(RESULT)
    page.keyboard.type("/NEIGHBOR [person")
    assert page.inner_text("#found") == "1 found"
    assert page.locator(".paragraph:visible").count() == 1
    page.click("#points .jump")
    assert page.is_visible(":target")


def test_trimmed_passages_and_masks_are_marked(show):
    page = show(RESULT)
    assert "Trimmed: intro A: Hello there." in page.inner_text(".trimmed")
    assert page.locator(".mask").all_inner_texts() == ["[Person 2]"]


def test_text_stays_text_and_fits_a_phone(show):
    text = '"></title><img src=x>{{ 1 }} ' + "w" * 200
    summary = Summary(text, (Point(text, 0, 1),), (Chapter(text, 0, 4, text),))
    page = show(Result("x", timed([text], [text], title=text, warnings=(text,)), summary))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.title() == page.inner_text("h1") == page.inner_text(".overview") == text
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
