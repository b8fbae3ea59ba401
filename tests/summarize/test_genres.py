import pytest
from summary_samples import PLANNING, PUNCTURE, talk_about, timed

from vidgist.stages.summarize import summarize
from vidgist.stages.summarize.draft import make_draft
from vidgist.stages.summarize.genres import as_order, has_several_speakers


def extract(transcript):
    return summarize([transcript], summarizer="textrank")[0]


def texts(points):
    return [point.text for point in points]


def test_a_how_to_gives_its_steps_in_order_with_their_quantities():
    summary = extract(timed(PUNCTURE))
    lines = PUNCTURE.strip().splitlines()
    assert texts(summary.steps) == [lines[n] for n in (1, 2, 4, 5, 7, 9)]
    assert (summary.decisions, summary.actions) == ((), ())


@pytest.mark.parametrize(
    ("said", "order"),
    [
        (
            "We're gonna add two cups of rice, and we're gonna stir.",
            "Add two cups of rice, and stir.",
        ),
        ("What you want to do is just fold the sheet in half.", "Fold the sheet in half."),
        ("For a thick crust you should bake it longer.", None),
        ("Once it boils, you want to lower the heat.", None),
    ],
)
def test_a_step_loses_its_lead_in_but_never_its_condition(said, order):
    assert as_order(said) == (order or said)


def test_a_meeting_gives_what_was_settled_and_who_does_what():
    summary = extract(timed(PLANNING, speakers=("[Person 1]", "[Person 2]")))
    assert texts(summary.decisions) == [
        "We decided to move the launch of the booking app to March."
    ]
    assert texts(summary.actions) == [
        "[Person 2]: I'll send the revised budget to the bank by Friday.",
        "[Person 3] will fix the payment page this week.",
    ]
    assert summary.steps == ()


def test_a_meeting_is_known_without_speaker_labels():
    assert len(extract(timed(PLANNING)).actions) == 2


def test_a_talk_has_no_such_lists_for_a_stray_phrase():
    stray = ["We decided to buy a telescope.", "Point the telescope at the moon."]
    summary = extract(timed(talk_about("stars", 40) + stray))
    assert (summary.steps, summary.decisions, summary.actions) == ((), (), ())


def test_a_conversation_without_labels_shows_in_its_assents():
    lines = talk_about("bees", 30)
    assert not has_several_speakers(timed(lines))
    assert has_several_speakers(timed(lines + ["Yeah.", "Oh, exactly.", "Yes, it does."] * 3))


def test_a_political_agenda_does_not_make_a_meeting():
    lines = ["The schools follow a radical agenda.", "The children cannot leave the school."]
    assert not make_draft(timed(lines * 2, speakers=("Host", "Boy"))).is_meeting
