"""What is kept of a writer's reply. The entailment model here agrees with everything."""

from dataclasses import replace

import pytest
from summary_samples import PUNCTURE, talk_about, timed

from vidgist.stages.core.transcript import Chapter
from vidgist.stages.summarize.chapters import Section
from vidgist.stages.summarize.draft import make_draft
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.overview import checked_overview, overview_request
from vidgist.stages.summarize.titles import checked_title

DRAFT = make_draft(timed(PUNCTURE), None, quote_overview=False)
CHECKER = Checker([c.passage for c in DRAFT.candidates], lambda passage, sentence: 1.0)
SUBJECT = "The speaker shows how to repair a flat bicycle tire."
STEP = "The patch is pressed onto the tube for 60 seconds."


def overview(reply, draft=DRAFT):
    return checked_overview(reply, draft, CHECKER)


@pytest.mark.parametrize(
    "sentence",
    [
        STEP,
        "The glue has to dry for five minutes.",
        "A neighbor, [Person 2], found a thorn in the tire.",
    ],
)
def test_a_supported_sentence_is_kept(sentence):
    assert overview(f"{SUBJECT} {sentence}") == f"{SUBJECT} {sentence}"


@pytest.mark.parametrize(
    "sentence",
    [
        "The patch is pressed onto the tube for 90 seconds.",
        "The patch is pressed onto the tube for sixty minutes.",
        "The patch is pressed onto the tube in Denver.",
        "Marco presses the patch firmly onto the tube.",
        "An expert presses the patch firmly onto the tube.",
        "A neighbor, [Person 3], found a thorn in the tire.",
        "A neighbor, [Person], found a thorn in the tire.",
        "A neighbor found a thorn stuck in the tire and it annoyed him.",
        "The tube protects mountain racers from dangerous crashes.",
        "Then I press the patch firmly onto my tube.",
        "The patch is pressed firmly onto the",
        "The patch is pressed onto the tube for 60.…",
        "The steps are:\n1. Press the patch firmly onto the tube.",
        SUBJECT,
    ],
)
def test_a_faulty_sentence_gives_way_to_the_speakers_own_words(sentence):
    written, quote = overview(f"{SUBJECT} {sentence}").split(" The speaker also says: ")
    assert written == SUBJECT
    assert quote.strip("“”") in PUNCTURE.splitlines()


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        (f"{STEP[:-1]}, which guarantees years of safe riding.", STEP),
        ("Person 2 found a thorn in the tire.", "[Person 2] found a thorn in the tire."),
        ("She pumps air into her tube.", "The speaker pumps air into their tube."),
        (
            "The speaker, a mechanic, pumps air into the tube.",
            "The speaker pumps air into the tube.",
        ),
    ],
)
def test_a_sentence_is_mended_where_it_can_be(written, mended):
    assert overview(f"{SUBJECT} {written}") == f"{SUBJECT} {mended}"


def test_a_sentence_that_leans_on_a_dropped_one_goes_too():
    assert "It " not in overview(f"{SUBJECT} Marco sells sealant. It must dry for five minutes.")


def test_the_entailment_model_has_the_last_word():
    doubting = Checker([c.passage for c in DRAFT.candidates], lambda passage, sentence: 0.4)
    assert checked_overview(f"{SUBJECT} {STEP}", DRAFT, doubting) == overview("")
    assert overview("").startswith("The speaker says: “")


def test_chapter_topics_make_up_a_short_overview():
    topics = ["flat bicycle tire", "sandpaper", "glue"]
    sections = [Section(Chapter(topic), DRAFT.candidates, [], topic) for topic in topics]
    text = overview(SUBJECT, replace(DRAFT, sections=sections))
    assert text == f"{SUBJECT} Other topics include sandpaper; and glue."


def test_a_conversation_has_speakers_in_the_plural():
    draft = make_draft(timed(PUNCTURE, speakers=("A", "B")), None, quote_overview=False)
    assert overview_request(draft).opening == "The speakers"
    reply = "The speakers discuss a flat bicycle tire. The speaker pumps air into the tube."
    assert overview(reply, draft).endswith("One speaker pumps air into the tube.")


def test_the_writer_is_shown_all_of_a_long_recording_in_a_bounded_request():
    lines = talk_about("bread", 2000) + talk_about("stars", 2000) + talk_about("bees", 2000)
    request = overview_request(make_draft(timed(lines), None, quote_overview=False))
    excerpt = request.text.partition("Topics:")[0]
    assert all(word in excerpt for word in ("dough", "telescope", "honey"))
    assert len(request.text.split()) < 700


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ('Repairing a Flat Bicycle Tire"', "repairing a flat bicycle tire"),
        ("Tube Patches: A", "tube patches"),
        ('Repairing Tires in Denver"', None),
        ('7 Tire Patches"', None),
        ('Person 2 and the Thorn"', None),
        ('Overview"', None),
        ("Repairing a Flat…", None),
    ],
)
def test_a_title_is_made_of_the_chapters_words(written, title):
    section = Section(Chapter(""), DRAFT.candidates, ["tire"])
    assert checked_title(f'Topic: "{written}', section, CHECKER.vocabulary) == title
