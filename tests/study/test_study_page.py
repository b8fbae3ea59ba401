"""The study's page, in Chromium."""

import json
import shutil

import pytest
from study_samples import write_predictions

from vidgist import Settings
from vidgist.study import build, score
from vidgist.study.records import CRITERIA

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a new study's page, which must load nothing else and raise no error."""
    address = (tmp_path / "study.html").as_uri()
    page = browser.new_page(offline=True, viewport={"width": 360, "height": 700})
    requests, errors = set(), []
    page.on("request", lambda request: requests.add(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: dialog.accept())

    def open_page(verb="shows", script=""):
        predictions = write_predictions(tmp_path / "ours.jsonl", verb=verb)
        build(predictions, tmp_path, Settings(anonymize=False), items=4)
        page.add_init_script(script)
        page.goto(address)
        return page

    yield open_page
    page.close()
    assert (requests, errors) == ({address}, [])


def save(page, folder):
    with page.expect_download() as download:
        page.click("#save")
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def test_answers_given_in_the_page_are_scored_against_the_key(show, tmp_path):
    page = show()
    for section in page.locator("section").all():
        by_machine = "shows" in section.locator("blockquote").inner_text()
        section.get_by_label("A machine" if by_machine else "A person").check()
        section.locator("[name$=fluency]").first.focus()
        for presses, _ in enumerate(CRITERIA):
            for key in ["Space", *["ArrowRight"] * presses * by_machine, "Tab"]:
                page.keyboard.press(key)
    assert page.inner_text("#status") == "4 of 4 complete"
    results = score(tmp_path, save(page, tmp_path))
    assert results.perfect_raters == 1
    assert [results.means["ours"][name].value for name in CRITERIA] == [1, 2, 3, 4, 5]
    assert [results.means["human"][name].value for name in CRITERIA] == [1] * 5


def test_a_reload_keeps_the_answers_and_a_new_rater_starts_afresh(show, tmp_path):
    page = show()
    order = page.locator("blockquote").all_inner_texts()
    page.get_by_label("A machine").first.check()
    first = save(page, tmp_path)
    page.reload()
    assert page.locator("blockquote").all_inner_texts() == order
    assert page.get_by_label("A machine").first.is_checked()
    page.click("#next")
    assert page.evaluate("document.activeElement.name").endswith(".fluency")
    assert save(page, tmp_path) == first
    page.click("#restart")
    assert page.locator(":checked").count() == 0
    assert save(page, tmp_path) != first


def test_the_page_works_without_storage(show, tmp_path):
    page = show(script="Object.defineProperty(window, 'localStorage', {get() { throw 1; }})")
    page.get_by_label("A person").first.check()
    assert {"author": "human"} in json.loads(save(page, tmp_path).read_text())["answers"]


def test_text_stays_text_and_fits_a_phone(show):
    text = "</blockquote><img src=x>{{1}}" + "w" * 200
    page = show(verb=text)
    assert page.inner_text("form").count(text) == 2
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
