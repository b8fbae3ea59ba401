"""The page, in Chromium."""

import shutil
from dataclasses import replace

import pytest
from summary_samples import PUNCTURE, timed
from talks import DEMO_VIDEO

from vidgist import cli
from vidgist.render import render
from vidgist.result import Result
from vidgist.sound import sound_of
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

    def open_page(result, **options):
        file.write_text(render(result, "html", **options), "utf-8")
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert ([url for url in requests if not url.startswith("data:")], errors) == (
        [file.as_uri()],
        [],
    )


def test_points_and_chapters_lead_to_their_passage_and_moment(show):
    page = show(RESULT)
    assert page.get_attribute("#points .time", "href") == f"{RESULT.url}&t=40s"
    page.press("#points .jump", "Enter")
    assert page.inner_text(":target").startswith("Press the patch firmly onto")
    page.click(".timeline a:last-child")
    assert page.inner_text(":target").startswith("Roughen the rubber")


def test_every_claim_is_reached_by_keyboard_and_marks_its_whole_passage(show):
    overview, chapter = Point("The hole is found.", 10, 19.5), Point("The glue dries.", 30, 34.5)
    summary = Summary(
        overview.text,
        sentences=(overview,),
        steps=(Point("Roughen it.", 25, 29.5),),
        decisions=(Point("No touching.", 35, 39.5),),
        actions=(Point("Inflate it.", 50, 54.5),),
        chapters=(Chapter("Patching", 25, 55, chapter.text, (chapter,)),),
    )
    page = show(replace(RESULT, summary=summary))
    reached = set()
    for _ in range(16):
        page.keyboard.press("Tab")
        reached.add(page.evaluate("document.activeElement.textContent"))
    assert reached >= {point.text for point in summary.statements} | {"0:10", "1. Patching"}
    for claim, openings in {
        ".overview .jump": ["First,", "Pump"],
        "#steps .jump": ["Roughen"],
        "#decisions .jump": ["Do"],
        "#items .jump": ["Finally,"],
        "#chapters p .jump": ["Spread"],
    }.items():
        page.press(claim, "Enter")
        assert [text.split()[0] for text in page.locator(".support").all_inner_texts()] == openings


def test_dark_mode_swaps_paper_and_ink(show):
    page = show(RESULT)
    is_darker = """() => {
        const style = getComputedStyle(document.body);
        const red = (colour) => Number(colour.match(/\\d+/));
        return red(style.backgroundColor) < red(style.color);
    }"""
    assert not page.evaluate(is_darker)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(is_darker)


def test_an_embedded_recording_plays_from_a_points_time(show):
    page = show(RESULT, sound=sound_of(str(DEMO_VIDEO)))
    assert "not anonymized" in page.inner_text(".warning")
    page.press("#points .time", "Enter")
    page.evaluate("""() => new Promise((done) => {
        document.querySelector("audio").ontimeupdate = done;
    })""")
    assert 40.7 <= page.eval_on_selector("audio", "player => player.currentTime") < 55


def test_the_recording_is_embedded_only_on_request(tmp_path):
    output = tmp_path / "page.html"
    command = ["transcribe", str(DEMO_VIDEO), "--asr-model", "tiny", "-o", str(output)]
    for flags in ([], ["--embed-recording"]):
        assert cli.run([*command, *flags]) == 0
        assert ("data:audio/mpeg" in output.read_text("utf-8")) == bool(flags)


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
    summary = replace(summary, steps=summary.points)
    transcript = timed([text], [text], title=text, warnings=(text,))
    page = show(Result("x", transcript, summary, query=text))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.title() == page.inner_text("h1") == page.inner_text(".overview") == text
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
