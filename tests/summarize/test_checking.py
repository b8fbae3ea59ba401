"""What is kept of a written sentence. The entailment model here agrees with everything."""

import pytest
from summary_samples import PLANNING, PUNCTURE, talk_about, timed

from vidgist.stages.core.transcript import Chapter, Point
from vidgist.stages.summarize.chapters import Section
from vidgist.stages.summarize.draft import make_draft
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.overview import checked_overview, overview_request
from vidgist.stages.summarize.titles import checked_title

DRAFT = make_draft(timed(PUNCTURE))
CHECKER = Checker(DRAFT.passages, lambda passage, sentence: 1.0)
SUBJECT = "The speaker shows how to repair a flat bicycle tire."
STEP = "The patch is pressed onto the tube for 60 seconds."


def overview(reply, draft=DRAFT):
    return [point.text for point in checked_overview(reply, draft, CHECKER)]


def check(lines, sentence):
    return Checker(make_draft(timed(lines)).passages, lambda *_: 1.0).check(sentence)


@pytest.mark.parametrize(
    ("sentence", "start"),
    [
        (STEP, 35),
        ("The glue dries for five minutes before the patch.", 25),
        ("The glue has to dry for five minutes.", 25),
        ("A neighbor, [Person 2], found a thorn in the tire.", 40),
    ],
)
def test_a_supported_sentence_is_kept_with_the_time_of_its_passage(sentence, start):
    points = checked_overview(f"{SUBJECT} {sentence}", DRAFT, CHECKER)
    assert points == [Point(SUBJECT, 0, 4.5), Point(sentence, start, start + 4.5)]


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
    written, quote = checked_overview(f"{SUBJECT} {sentence}", DRAFT, CHECKER)
    assert (written.text, written.quoted, quote.quoted) == (SUBJECT, False, True)
    assert quote.text in PUNCTURE.splitlines()


@pytest.mark.parametrize(
    ("written", "mended"),
    [
        (f"{STEP[:-1]}, which guarantees years of safe riding.", STEP),
        ("Person 2 found a thorn in the tire.", "[Person 2] found a thorn in the tire."),
        ("She pumps air into her tube.", "The speaker pumps air into their tube."),
        ("The user pumps air into the tube.", "The speaker pumps air into the tube."),
        (
            "The speaker, a mechanic, pumps air into the tube.",
            "The speaker pumps air into the tube.",
        ),
        (
            "The speaker also mentions the glue, the sandpaper, and the price of racing helmets.",
            "They also mention the glue and the sandpaper.",
        ),
    ],
)
def test_a_sentence_is_mended_where_it_can_be(written, mended):
    assert overview(f"{SUBJECT} {written}") == [SUBJECT, mended]


@pytest.mark.parametrize(
    ("sentence", "passes"),
    [
        ("The payment page crashes on older phones.", True),
        ("The support desk gets forty calls a day due to lost bookings.", False),
        ("The support desk gets forty calls a day.", True),
        ("To fix the payment page, write a new privacy policy.", False),
        ("The payment page in checkout.js crashes on older phones.", False),
        ("The revised budget fixes the crash reports of the payment page.", False),
        ("The payment page is essential on older phones.", False),
        ("The gift vouchers may be dropped.", True),
        ("The gift vouchers will be dropped.", False),
        ("The privacy vouchers crash on older phones.", False),
    ],
)
def test_causes_aims_certainty_and_compounds_must_have_been_said(sentence, passes):
    kept = check(PLANNING, sentence)
    assert (kept is not None and kept.text == sentence) == passes


def test_a_decision_must_have_been_taken():
    assert not check(PUNCTURE, "The speaker decided to pump air into the tube.")
    assert check(PLANNING, "The group decided to move the launch to March.")


def test_facts_from_distant_places_may_be_listed_but_not_joined():
    lines = [
        "The council repaired the harbor wall.",
        *talk_about("bees", 20),
        "The library lends violins.",
    ]
    assert check(lines, "The speaker discusses the harbor wall and the library's violins.")
    assert not check(lines, "The council repaired the library's violins.")


def test_a_topic_that_is_narrowed_wrongly_is_broadened():
    narrow = f"{SUBJECT[:-1]} by melting candle wax over Portuguese cork sheets."
    assert CHECKER.check(narrow).text == SUBJECT
    assert not CHECKER.check("The speaker discusses the tire and recommends using Portuguese cork.")


def test_a_sentence_is_not_cut_back_to_its_condition():
    assert not CHECKER.check("If the glue is touched, the patch explodes in Denver.")
    assert not CHECKER.check("When the patch peels off, and the racer crashes badly, it hurts.")


def test_a_sentence_that_leans_on_a_dropped_one_goes_too():
    reply = f"{SUBJECT} Marco sells sealant. It must dry for five minutes."
    assert "It " not in " ".join(overview(reply))


def test_the_entailment_model_has_the_last_word():
    doubting = Checker(DRAFT.passages, lambda passage, sentence: 0.4)
    points = checked_overview(f"{SUBJECT} {STEP}", DRAFT, doubting)
    assert [point.quoted for point in points] == [True, True]


def test_the_writer_is_shown_all_of_a_short_recording_in_a_bounded_request():
    lines = talk_about("bread", 35) + talk_about("stars", 35) + talk_about("bees", 35)
    request = overview_request(make_draft(timed(lines)), {})
    assert all(word in request.text for word in ("dough", "telescope", "honey"))
    assert len(request.text.split()) < 650


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Title: Repairing a Flat Bicycle Tire\n1. Glue dries.", "repairing a flat bicycle tire"),
        ('Title: "Understanding Tube Patches: A', "tube patches"),
        ("**Title:** Tube patches", "tube patches"),
        ("Title: Repairing Tires in Denver", "repairing tires"),
        ("Title: Denver Tire Repairs", None),
        ("Title: 7 Tire Patches", None),
        ("Title: Person 2 and the Thorn", None),
        ("Title: Overview", None),
        ("Title: Repairing a Flat…", None),
    ],
)
def test_a_title_is_made_of_the_chapters_words(written, title):
    section = Section(Chapter(""), DRAFT.candidates, ["tire"])
    doubting = Checker(DRAFT.passages, lambda passage, sentence: 0.4)
    assert checked_title(written, section, doubting) == title


def test_a_title_may_have_one_new_word_if_the_entailment_model_agrees():
    section = Section(Chapter(""), DRAFT.candidates, ["tire"])
    assert (
        checked_title("Title: Mending Bicycle Tires", section, CHECKER) == "mending bicycle tires"
    )


@pytest.mark.parametrize(("whose", "passes"), [("My", True), ("Their", False)])
def test_someone_elses_story_is_not_the_speakers(whose, passes):
    passages = make_draft(timed([f"{whose} oldest bicycle was stolen from the station."])).passages
    checker = Checker(passages, lambda passage, sentence: 1.0)
    assert bool(checker.check("The speaker's oldest bicycle was stolen.")) == passes


def test_a_version_number_counts_nothing_and_may_have_been_named_earlier():
    lines = ["Gridlock 4.2 is out.", *talk_about("bees", 20), "It adds a dark theme to the editor."]
    assert check(lines, "Gridlock 4.2 adds a dark theme to the editor.")
    assert not check(lines, "Gridlock 4.3 adds a dark theme to the editor.")


def test_a_question_does_not_support_its_own_answer():
    claim = "The old bridge is safe for heavy trucks."
    assert not check(["Is the old bridge safe for heavy trucks?"], claim)
    assert check(["The old bridge is quite safe for heavy trucks."], claim)


def test_a_cause_must_have_been_said_with_its_effect():
    lines = ["The ferry was late on Monday.", "Prices rose because diesel is scarce."]
    kept = check(lines, "The ferry was late on Monday because diesel is scarce.")
    assert kept.text == "The ferry was late on Monday."


def test_a_short_stretch_does_not_lend_details_from_three_sentences():
    lines = ["The ferry was late.", "Tickets are yellow.", "The harbor cafe sells soup."]
    assert not check(lines, "The late ferry sells soup with tickets.")


@pytest.mark.parametrize(
    "sentence",
    [
        "The thin layer of glue, along with the Denver sealant, must dry.",
        "The speaker explains how the glue on the tube, a Denver brand, dries.",
        "They emphasize the fact that the glue, which is from Denver, may dry, peel, or crack.",
    ],
)
def test_a_sentence_is_not_cut_back_before_its_verb(sentence):
    assert not CHECKER.check(sentence)


def test_a_closing_with_must_come_from_the_same_sentence():
    joined = f"{STEP[:-1]}, with a thorn still stuck inside the tire."
    assert CHECKER.check(joined).text == STEP
