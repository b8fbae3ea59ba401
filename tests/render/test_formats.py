import html
import json
import re
from dataclasses import replace
from itertools import pairwise

import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from summary_samples import PUNCTURE, timed

from vidgist.render import FORMATS, render
from vidgist.result import Result
from vidgist.stages.core.errors import InputError, SettingsError
from vidgist.stages.core.transcript import (
    Chapter,
    Point,
    Sentence,
    Summary,
    Transcript,
    Word,
    spread_words,
)

SUMMARY = Summary(
    "The speaker mends a tire.",
    (Point("[Person 1] finds the hole.", 65.9, 70), Point("The glue dries.", 3725, 3730)),
    (Chapter("Finding the hole", 4.2, 90, "Listen."), Chapter("Glue & patch", 90, 3800)),
)
RESULT = Result("talk.mp4", timed(PUNCTURE, title="Tire repair"), SUMMARY)


def saying(text):
    summary = Summary(text, (Point(text),))
    return Result("x", timed([text], speakers=(text,), title=text), summary)


def test_text():
    assert render(RESULT, "text") == (
        "Tire repair\n\nThe speaker mends a tire.\n\n"
        "Key points\n- [1:05] [Person 1] finds the hole.\n- [1:02:05] The glue dries.\n\n"
        "Chapters\n- [0:04] Finding the hole: Listen.\n- [1:30] Glue & patch\n"
    )


def test_timed_sentences_steps_decisions_and_actions():
    step = Point("Pull the tube out.", 5, 9)
    sentences = Point("A tire is mended.", 0, 4), Point("I let it dry.", 25, 29, quoted=True)
    summary = Summary(
        "A tire is mended. I let it dry.",
        points=(step, Point("Thorns stay in tires.", 40, 44)),
        sentences=sentences,
        steps=(step, Point("Patch it.", 35, 39)),
        decisions=(Point("The tire stays.", 41, 42),),
        actions=(Point("[Person 1] buys glue.", 43, 44),),
        chapters=(Chapter("Glue", 20, 45, "I let it dry.", sentences[1:]),),
    )
    result = Result("x", timed(PUNCTURE), summary, url="https://example.org/a")
    assert render(result, "text") == (
        "A tire is mended. “I let it dry.”\n\nSaid at 0:00, 0:25\n\n"
        "Steps\n1. [0:05] Pull the tube out.\n2. [0:35] Patch it.\n\n"
        "Decisions\n- [0:41] The tire stays.\n\nAction items\n- [0:43] [Person 1] buys glue.\n\n"
        "Key points\n- [0:40] Thorns stay in tires.\n\nChapters\n- [0:20] Glue: “I let it dry.”\n"
    )
    markdown = render(result, "markdown")
    assert ", [0:25](https://example.org/a#t=25)\n\n## Steps\n\n1. [0:05](" in markdown
    terminal = re.sub(r"\x1b\[\d+m", "", render(result, "terminal", styled=True))
    assert "Said at 0:00, 0:25\n\nSteps\n0:05  1. Pull the tube out.\n" in terminal
    assert Result.from_dict(json.loads(render(result, "json"))).summary == summary


def test_an_answer_follows_its_question_and_an_extract_needs_no_quotation_marks():
    quote = Point("Let it dry.", quoted=True)
    summary = Summary(quote.text, (Point("Do not touch it.", quoted=True),), sentences=(quote,))
    result = Result("x", Transcript.from_texts([PUNCTURE]), summary, query="Glue *now*?")
    assert render(result, "text") == (
        "Question: Glue *now*?\n\nLet it dry.\n\nPassages\n- Do not touch it.\n"
    )
    assert render(result, "markdown").startswith("**Question:** Glue \\*now\\*?\n")
    assert Result.from_dict(result.to_dict()) == result


def test_a_transcript_shows_turns_and_leaves_out_what_was_trimmed():
    hello, *rest = timed(["Hello.", "Ready?", "Yes.", "Go."], speakers="AABB").sentences
    result = Result("x", Transcript((replace(hello, removed="intro"), *rest)))
    assert render(result, "text") == "A: Ready?\n\nB: Yes. Go.\n"
    assert render(result, "markdown") == "`0:05` **A:** Ready?\n\n`0:10` **B:** Yes. Go.\n"


def test_json_is_the_results_own_form():
    assert json.loads(render(RESULT, "json")) == RESULT.to_dict()


def test_the_terminal_is_plain_in_a_pipe(capsys):
    assert render(RESULT, "terminal") == render(RESULT, "text")


def test_the_terminal_shows_markup_as_it_was_said(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    text = "[bold]a[/bold] [/x] :smile:"
    shown = render(saying(text), "terminal", styled=True)
    assert "\x1b[1mKey points" in shown
    assert shown.count(text) == 3


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"json"}))
def test_control_characters_never_reach_the_output(format):
    text = "a\x1b]0;title\x07b\x9b2J\u202ec"
    result = saying(text)
    result = replace(result, summary=replace(result.summary, chapters=(Chapter(text, 0, 1, text),)))
    assert not re.search("\x1b]|[\x07\x9b\u202e]", render(result, format, styled=True))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"a1 .-+=*_`#<>[]()!\\|~:&", "&amp;", "<b>", "[a](b)"])))
def test_markdown_keeps_text_as_text(pieces):
    text = " ".join(("".join(pieces) + "a").split())
    page = MarkdownIt("js-default", {"html": True}).render(render(saying(text), "markdown"))
    assert re.findall(r"<(\w+)", page) == ["h1", "p", "h2", "ul", "li"]
    lines = html.unescape(re.sub(r"<.*?>", "", page)).splitlines()
    assert list(filter(None, lines)) == [text, text, "Key points", text]


@pytest.mark.parametrize(
    ("url", "time"),
    [
        ("https://youtu.be/abc?t=9", "[1:05](https://youtu.be/abc?t=65s)"),
        ("https://example.org/a (1).mp4", "[1:05](https://example.org/a%20%281%29.mp4#t=65)"),
        ("javascript:alert(1)", "`1:05`"),
    ],
)
def test_times_link_to_web_addresses_only(url, time):
    assert f"- {time} [Person 1] finds" in render(replace(RESULT, url=url), "markdown")


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_subtitles_hold_every_word_in_readable_cues(format):
    run_on = Sentence(spread_words(PUNCTURE.replace(".", ","), 3600, 3660))
    transcript = Transcript((*timed(PUNCTURE).sentences, run_on))
    cues = pysubs2.SSAFile.from_string(render(Result("x", transcript), format))
    assert " ".join(cue.plaintext for cue in cues).split() == transcript.text.split()
    assert (cues[0].start, cues[-1].end) == (0, 3_660_000)
    assert all(before.end <= after.start for before, after in pairwise(cues))
    for cue in cues:
        lines = cue.plaintext.splitlines()
        assert len(lines) <= 2 and max(map(len, lines)) <= 42
        assert 1000 <= cue.duration <= 7000


def test_a_cue_does_not_hang_through_a_pause():
    sentence = Sentence((Word("Wait", 0, 0.2), Word("now.", 5, 5.4)))
    spans = re.findall(".* --> .*", render(Result("x", Transcript((sentence,))), "srt"))
    assert spans == ["00:00:00,000 --> 00:00:01,000", "00:00:05,000 --> 00:00:06,000"]


def test_subtitles_name_speakers_and_keep_markup_as_text():
    result = Result("x", timed(["Use <b> --> here.", "Twice."], speakers=["A>B"]))
    assert render(result, "vtt").splitlines()[3] == "<v A&gt;B>Use &lt;b&gt; --&gt; here."
    cues = pysubs2.SSAFile.from_string(render(result, "srt"))
    assert [cue.text.replace("\u2060", "") for cue in cues] == ["A>B: Use <b> --> here.", "Twice."]


def test_chapter_formats():
    assert render(RESULT, "chapters") == "0:00 Finding the hole\n1:30 Glue & patch\n"
    assert render(RESULT, "chapters-vtt") == (
        "WEBVTT\n\n00:00:04.200 --> 00:01:30.000\nFinding the hole\n\n"
        "00:01:30.000 --> 01:03:20.000\nGlue &amp; patch\n"
    )


@pytest.mark.parametrize(
    ("format", "cause"),
    [("srt", "needs times"), ("vtt", "needs times"), ("chapters", "no chapters")],
)
def test_a_format_that_the_result_cannot_fill_names_the_cause(format, cause):
    with pytest.raises(InputError, match=cause):
        render(Result("x", Transcript.from_texts(["No times here."])), format)


def test_an_unknown_format_is_refused():
    with pytest.raises(SettingsError, match="markdown"):
        render(RESULT, "pdf")
