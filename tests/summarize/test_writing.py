"""How a writer's replies become a summary. The writers here follow a script."""

import re

import pytest
from summary_samples import PLANNING, PUNCTURE, TOPICS, talk_about, timed, topic_of

from vidgist.stages.core.transcript import Chapter, Transcript
from vidgist.stages.summarize.answers import write_answers
from vidgist.stages.summarize.draft import make_draft
from vidgist.stages.summarize.passages import read_passages
from vidgist.stages.summarize.search import Found, Hit
from vidgist.stages.summarize.wording import restates
from vidgist.stages.summarize.writing import write

INVENTION = "Marco Polo sold nine hundred camels in Denver."
TOPIC_WORDS = {"bread": "Flour", "bees": "Honey", "stars": "Comet", "taxes": "Refund"}


class Scripted:
    def __init__(self, script):
        self.script = script
        self.requests = []

    def reply(self, requests, label):
        self.requests += requests
        return [self.script(request, label) or INVENTION for request in requests]


def agree(passage, sentence):
    return 1.0


def written(transcript, script, entailment=agree, **options):
    draft = make_draft(transcript, **options)
    return write([draft], Scripted(script), entailment)[0]


@pytest.mark.parametrize("lines", [PUNCTURE, PLANNING, talk_about("bread", 200)])
def test_a_writer_that_only_invents_leaves_the_speakers_own_words(lines):
    summary = written(timed(lines), lambda *_: None)
    assert summary.sentences and summary.points
    assert all(chapter.title and chapter.text for chapter in summary.chapters)
    assert all(point.quoted and point.start is not None for point in summary.statements)
    assert "Marco" not in str(summary)


def test_unchecked_sentences_stand():
    assert written(timed(PUNCTURE), lambda *_: None, None).sentences[0].text == INVENTION


def test_a_wanted_number_of_points_is_kept_whatever_fails():
    assert len(written(timed(talk_about("bees", 90)), lambda *_: None, points=7).points) == 7


def test_a_fact_that_fails_gives_way_to_its_passage_if_that_reads_well():
    def script(request, label):
        if request.opening == "Title:":
            return "Title: Calls\n1. The support desk gets ninety calls a day."
        return f"The group discusses the launch date. {CRASH}"

    summary = written(timed(PLANNING), script, points=1)
    assert [(point.text, point.quoted) for point in summary.points] == [
        ("The support desk gets forty calls a day about lost bookings.", True)
    ]


def test_facts_lose_their_comments_and_announcements_are_left_out():
    reply = """Title: Launch
1. The payment page still crashes on older phones, making the launch date slip.
2. The launch date of the booking app will be discussed.
3. The support desk gets forty calls a day about lost bookings."""
    summary = written(timed(PLANNING), lambda request, _: request.opening == "Title:" and reply)
    assert [(point.text, point.start) for point in summary.statements if not point.quoted] == [
        ("The payment page still crashes on older phones.", 10),
        ("The support desk gets forty calls a day about lost bookings.", 45),
    ]


def test_a_plain_quotation_is_a_better_point_than_a_fact_that_repeats_the_overview():
    def script(request, label):
        is_notes = request.opening == "Title:"
        return f"Title: Launch\n1. {CRASH}" if is_notes else f"The group discusses the app. {CRASH}"

    (point,) = written(timed(PLANNING), script, points=1).points
    assert (point.quoted, restates(point.text, [CRASH])) == (True, False)


def test_an_action_item_keeps_its_owner_and_its_time():
    def script(request, label):
        return request.text.endswith("by Friday.") and "Send the revised budget by Friday."

    summary = written(timed(PLANNING, speakers=("[Person 1]", "[Person 2]")), script)
    assert [(action.text, action.start) for action in summary.actions] == [
        ("[Person 2]: Send the revised budget by Friday.", 25),
        ("[Person 3] will fix the payment page this week.", 35),
    ]


@pytest.mark.parametrize(
    ("reply", "step"),
    [
        ("Heat the glue for two minutes.", "Heat the glue for two minutes."),
        ("Heat the glue a little.", "Heat it for two minutes, like I do."),
    ],
)
def test_an_edited_step_must_keep_its_quantity(reply, step):
    lines = PUNCTURE.strip().splitlines()
    lines.insert(7, "We're gonna heat it for two minutes, like I do.")
    summary = written(timed(lines), lambda request, _: request.opening == "Heat" and reply)
    assert step in [point.text for point in summary.steps]


def chapter_script(request, label):
    """Notes that repeat three of the lines that were read. Any other reply is an invention."""
    if request.opening != "Title:":
        return None
    facts = []
    for line in re.findall(r"The \w+ and the .*?\.", request.text):
        if len(facts) < 3 and not restates(line, facts):
            facts.append(line)
    items = "".join(f"\n{number}. {fact}" for number, fact in enumerate(facts, 1))
    return f"Title: {TOPIC_WORDS[topic_of(request.text)]}{items}"


def test_chapters_get_a_title_and_facts_and_make_up_an_overview_that_fails():
    summary = written(timed(talk_about("bread", 70) + talk_about("bees", 70)), chapter_script)
    titled = [chapter for chapter in summary.chapters if chapter.title in ("Flour", "Honey")]
    assert [topic_of(chapter.text) for chapter in titled] == ["bread", "bees"]
    for chapter in summary.chapters:
        assert all(chapter.start <= point.start < chapter.end for point in chapter.sentences)
    assert not any(point.quoted for point in summary.statements)
    assert summary.sentences[0].text == "The main topics are flour and honey."


def test_a_chapter_without_facts_is_summed_up_in_one_sentence():
    def script(request, label):
        if "one short sentence" in request.text:
            return f"The speaker discusses the {TOPIC_WORDS[topic_of(request.text)].lower()}."
        return None

    summary = written(timed(talk_about("bread", 70) + talk_about("bees", 70)), script)
    texts = {chapter.text for chapter in summary.chapters}
    assert {"The speaker discusses the flour.", "The speaker discusses the honey."} <= texts


def test_a_set_length_is_filled_with_topics_before_quotations():
    def script(request, label):
        return request.opening == "Title:" and f"Title: {TOPIC_WORDS[topic_of(request.text)]}"

    lines = talk_about("bread", 40) + talk_about("bees", 40)
    summary = written(timed(lines), script, words=9)
    assert summary.text == "The speaker discusses flour. They also cover honey."


def test_key_points_cover_the_recording_and_chapters_do_not_repeat_them():
    lines = [line for topic in TOPICS for line in talk_about(topic, 70)]
    summary = written(timed(lines), chapter_script, points=4)
    assert len({topic_of(point.text) for point in summary.points}) >= 3
    assert not {point for chapter in summary.chapters for point in chapter.sentences} & {
        *summary.points
    }


def test_a_short_text_of_a_set_length_takes_one_request_if_its_overview_passes():
    reply = "The speaker shows how to repair a flat bicycle tire with a patch kit."
    writer = Scripted(lambda *_: reply)
    (summary,) = write([make_draft(timed(PUNCTURE), words=14)], writer, agree)
    assert (summary.text, len(writer.requests)) == (reply, 1)


@pytest.mark.parametrize("words", [40, 150])
def test_a_wanted_length_is_made_up_when_the_overview_falls_short(words):
    lines = [line for topic in TOPICS for line in talk_about(topic, 25)]
    summary = written(timed(lines), lambda *_: None, words=words)
    assert len(summary.text.split()) == pytest.approx(words, rel=0.2)
    assert summary.statements == summary.sentences


def test_overlapping_captions_do_not_break_an_uploaders_chapters():
    chapters = (Chapter("Baking", 0, 50), Chapter("Hives", 50, 100))
    said = list(timed(talk_about("bread", 10) + talk_about("bees", 10)).sentences)
    said.insert(11, timed(["A late line about flour, yeast and dough."]).sentences[0])
    summary = written(Transcript(tuple(said), chapters=chapters), chapter_script)
    assert [topic_of(chapter.text) for chapter in summary.chapters] == ["bread", "bees"]


def test_requests_stay_short_and_grow_slower_than_the_recording():
    counts = []
    for sentences in (300, 3000):
        writer = Scripted(chapter_script)
        lines = talk_about("bread", sentences) + talk_about("bees", sentences)
        write([make_draft(timed(lines))], writer, None)
        assert max(len(request.text.split()) for request in writer.requests) < 400
        counts.append(len(writer.requests))
    assert counts[0] < counts[1] < 4 * counts[0]


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("The glue must dry for 5 minutes.", "The glue must dry for 5 minutes."),
        ("The glue must dry for 50 minutes.", PUNCTURE.strip().splitlines()[5]),
    ],
)
def test_an_answer_is_checked_and_else_quoted(reply, answer):
    found = Found((Hit(read_passages(timed(PUNCTURE).sentences)[5], 0, 5, 1.0),))
    writer = Scripted(lambda *_: reply)
    (summary,) = write_answers([found], "How long?", writer, agree, None, None)
    assert (summary.text, summary.sentences[0].start) == (answer, 25)


CRASH = "The payment page still crashes on older phones."


@pytest.mark.parametrize(
    "form",
    [
        "Title: Launch\n1. {}",
        "Here are the notes:\n\n**Title**: Launch\n\n1. **Payment:** {}.",
        "## Notes\nTitle: Launch\nFact 1: {}.",
    ],
)
def test_notes_are_read_in_the_forms_that_servers_give(form):
    summary = written(timed(PLANNING), lambda *_: form.format(CRASH[:-1]))
    assert [point.text for point in summary.statements if not point.quoted].count(CRASH) == 1


@pytest.mark.parametrize("form", ["Here is a summary:\n\n{}", "## Summary\n{}", "**Summary:** {}"])
def test_an_overview_loses_its_preamble(form):
    assert written(timed(PLANNING), lambda *_: form.format(CRASH)).sentences[0].text == CRASH


@pytest.mark.parametrize(
    "fact",
    [
        "The launch of the booking app will go ahead, assuming the bank approves the budget.",
        "The booking app should not be used while driving on the motorway.",
    ],
)
@pytest.mark.parametrize("words", [None, 6])
def test_a_fact_never_loses_its_condition(fact, words):
    def script(request, label):
        return request.opening == "Title:" and f"Title: Launch\n1. {fact}"

    summary = written(timed([*PLANNING.strip().splitlines(), fact]), script, words=words)
    assert [point.text for point in summary.statements if not point.quoted][-1:] == [fact]


def test_a_fact_is_not_also_quoted_to_make_up_a_number_of_points():
    summary = written(timed(PLANNING), lambda *_: f"Title: Launch\n1. {CRASH}", points=10)
    assert [point.text for point in summary.points].count(CRASH) == 1
