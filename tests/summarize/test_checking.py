"""What is kept of a written sentence. The entailment model here agrees with everything."""

import math

import pytest
from summary_samples import PLANNING, PUNCTURE, talk_about, timed

from vidgist.stages.core.transcript import Point
from vidgist.stages.summarize.clauses import ended_at, is_order
from vidgist.stages.summarize.draft import make_draft
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.gists import run_together
from vidgist.stages.summarize.overview import checked_overview, overview_request
from vidgist.stages.summarize.titles import checked_title, is_noun_phrase

DRAFT = make_draft(timed(PUNCTURE))
CHECKER = Checker(DRAFT.passages, lambda passage, sentence: 1.0)
SUBJECT = "The speaker shows how to repair a flat bicycle tire."
STEP = "The patch is pressed onto the tube for 60 seconds."


def overview(reply, draft=DRAFT):
    points = run_together(checked_overview(reply, draft, CHECKER), draft.subject)
    return [point.text for point in points]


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
        ("The payment page is essential on older phones.", False),
        ("The gift vouchers may be dropped.", True),
        ("The gift vouchers will be dropped.", False),
    ],
)
def test_causes_aims_and_certainty_must_have_been_said(sentence, passes):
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
        ("Title: Comparing Tubes and Denver Tires", None),
        ("Title: Tire Understanding and Patches", "tire understanding and patches"),
        ('Title: Flat "tube" Patches', "flat tube patches"),
        ("Title: Overview", None),
        ("Title: Repairing a Flat…", None),
    ],
)
def test_a_title_is_made_of_the_chapters_words(written, title):
    doubting = Checker(DRAFT.passages, lambda passage, sentence: 0.4)
    assert checked_title(written, DRAFT.passages, doubting) == title


def test_a_title_may_have_new_words_if_the_entailment_model_agrees():
    assert (
        checked_title("Title: Mending Bicycle Tires", DRAFT.passages, CHECKER)
        == "mending bicycle tires"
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


FERRY = ["The ferry was late.", "Tickets are yellow.", "The harbor cafe sells soup."]


def judged(sentence, close, wide, **options):
    """Whether it passes with these log-odds, and how many readings that took."""
    readings = []

    def entailment(passage, claim):
        readings.append(close if passage.startswith("The speaker says") else wide)
        return 1 / (1 + math.exp(-readings[-1]))

    checker = Checker(make_draft(timed(FERRY)).passages, entailment)
    return checker.supports(sentence, **options), len(readings)


@pytest.mark.parametrize(
    ("close", "wide", "verdict"),
    [(6.5, 0, (True, 1)), (5, 7, (True, 2)), (5.6, 4, (False, 2)), (3, 9, (False, 1))],
)
def test_a_borderline_fact_gets_a_second_and_wider_reading(close, wide, verdict):
    assert judged("The cafe sells soup.", close, wide) == verdict


@pytest.mark.parametrize(
    "sentence",
    ["The harbor cafe sells soup to the late ferry.", "The harbor cafe sells thick soup."],
)
def test_scattered_or_new_words_need_a_surer_judge(sentence):
    assert judged("The cafe sells soup.", 5.5, 5.5)[0]
    assert not judged(sentence, 5.5, 5.5)[0]
    assert judged(sentence, 7.5, 7.5)[0]


def test_a_gist_is_judged_by_the_wide_reading_alone():
    gist = "The ferry was late and the cafe sells soup."
    assert judged(gist, -5, 7, is_gist=True) == (True, 1)
    assert judged(gist, 9, 6, is_gist=True) == (False, 1)


def test_a_statement_that_starts_like_an_order_is_held_to_a_facts_test():
    lines = ["Type hints are optional in this language.", "Type the name into the box."]
    checker = Checker(make_draft(timed(lines)).passages, lambda *_: 0.95)
    assert not checker.supports("Type hints are optional.")
    assert checker.supports("Type the name.")


def test_a_spoken_sentence_with_other_articles_needs_no_judge():
    assert judged("A harbor cafe sells soup.", -5, -5) == (True, 0)


def test_an_order_may_not_borrow_its_aim():
    lines = ["Here is how you add search providers.", "Click on the start button."]
    assert check(lines, "Click on the start button.")
    assert not check(lines, "Click on the start button to add search providers.")


def test_a_cause_inside_the_subject_is_not_cut_off():
    lines = ["The losses this year are rising.", "Some towns had floods."]
    assert not check(lines, "The speaker warns that the losses this year due to floods are rising.")


def test_an_overview_that_runs_out_of_room_keeps_whole_topics_but_no_half_claim():
    topics = "The speaker covers the glue and the patch, including the…"
    assert overview(f"{SUBJECT}\n{topics}") == [SUBJECT, "They cover the glue and the patch."]
    assert STEP not in overview(f"{SUBJECT} {STEP[:-1]}, but only if the…")


@pytest.mark.parametrize(
    ("head", "cut"),
    [
        ("The speaker describes a trip to Austin, Texas", None),
        ("The speaker explains that if the glue is wet, the patch peels off", None),
        ("The speaker covers wet glue, old patches", "The speaker covers wet glue and old patches"),
    ],
)
def test_only_a_list_gets_its_and_back(head, cut):
    assert ended_at(f"{head}, and explains the budget.", len(head)) == f"{cut or head}."


def test_steps_are_not_cut_back_to_the_first():
    assert not CHECKER.check(
        "They describe the steps: sanding the tube, adding the Denver sealant."
    )


def test_explaining_why_makes_a_claim():
    assert not check(PLANNING, "The speaker explains why the gift vouchers are dropped.")


@pytest.mark.parametrize("order", ["Add one can of tomatoes.", "Heat oil till it is hot."])
def test_an_order_may_hold_what_looks_like_a_verb(order):
    assert is_order(order)


@pytest.mark.parametrize(
    "title", ["why does it peel?", "repair a flat tire", "glue must dry", "gift vouchers dropped"]
)
def test_a_title_that_says_something_is_no_topic(title):
    assert is_noun_phrase("tire repair at speed")
    assert not is_noun_phrase(title)


def test_without_the_check_a_title_keeps_to_the_chapters_words():
    unchecked = Checker(DRAFT.passages, None)
    assert not checked_title("Title: Glue Poisoning Lawsuit Scandal", DRAFT.passages, unchecked)


def test_they_is_not_given_to_a_sentence_with_a_second_verb():
    points = (Point(SUBJECT), Point("The speaker explains the glue but warns against dust."))
    assert run_together(points, "The speaker") == points


@pytest.mark.parametrize(("verb", "plural"), [("touches on", "touch on"), ("covers", "cover")])
def test_a_second_sentence_about_the_speaker_starts_with_they(verb, plural):
    points = [Point(SUBJECT), Point(f"The speaker {verb} the glue.")]
    assert run_together(points, "The speaker")[1].text == f"They {plural} the glue."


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
