import pytest
from hand_tags import tagged

from vidgist.stages.core.transcript import Sentence, Transcript, spread_words
from vidgist.stages.punctuate import punctuate
from vidgist.stages.trim import trim

STEPS = (
    "Mix the grout until it is as thick as peanut butter. Spread it across the tiles with a "
    "rubber float. After twenty minutes, wipe the surface with a damp sponge."
)


def cleaned(text):
    return trim(punctuate([Transcript((Sentence(spread_words(text, 0, 60)),))]))[0]


def removed(transcript):
    return [(each.removed, each.text) for each in transcript.sentences if each.removed]


@pytest.mark.parametrize(
    ("sentence", "left"),
    [
        ("<intro> Hi, I'm Sam, and </> today we grout a floor.", "Today we grout a floor."),
        ("<intro> Hi, I'm Sam, </> here to grout a floor.", "I'm Sam, here to grout a floor."),
        ("<intro> Hi there, </> looking for a better grout?", "Looking for a better grout?"),
        (
            "<intro> Hi, I'm here to show you how to grout. </>",
            "I'm here to show you how to grout.",
        ),
    ],
)
def test_an_opening_cut_leaves_a_whole_sentence_and_the_topic(sentence, left):
    (result,) = trim([tagged(sentence, "Mix it well.")])
    assert result.kept[0].text == left


@pytest.mark.parametrize(
    ("sentence", "left"),
    [
        ("Let it dry overnight, <outro> and thanks for watching. </>", "Let it dry overnight."),
        ("If you have a sponge <outro> go ahead. </>", "If you have a sponge go ahead."),
    ],
)
def test_a_closing_cut_leaves_a_whole_sentence(sentence, left):
    (result,) = trim([tagged("Mix it well.", sentence)])
    assert result.kept[-1].text == left


def test_content_between_a_long_sponsor_read_and_the_edge_stays():
    read = "<sponsor> " + "Buy it now and save a lot. " * 9 + "</>"
    (result,) = trim([tagged("Turn off the water first.", read, "Then unscrew the old trap.")])
    assert result.text == "Turn off the water first. Then unscrew the old trap."


def test_a_recording_that_is_all_greeting_is_kept():
    (result,) = trim([tagged("<intro> Hello everyone. </>", "<outro> Goodbye now. </>")])
    assert result.text == "Hello everyone. Goodbye now."


def test_the_cut_inside_a_sentence_keeps_its_times():
    result = cleaned("hi I'm Sam from Tile World and today we'll grout a floor")
    assert result.text.replace(",", "") == "Today we'll grout a floor."
    intro, content = result.sentences
    assert (intro.removed, intro.start, intro.end, content.end) == ("intro", 0, content.start, 60)


def test_greeting_sponsor_and_sign_off_go_with_their_reasons():
    sponsor = (
        "This video is sponsored by Nimbus VPN. Use the code TILES for twenty percent off your "
        "first year at nimbusvpn.com."
    )
    result = cleaned(
        f"Hey guys, welcome back to my channel. {STEPS} {sponsor} {STEPS} "
        "Don't forget to like and subscribe. See you next time."
    )
    assert result.text == f"{STEPS} {STEPS}"
    assert [reason for reason, _ in removed(result)] == ["intro", *["sponsor"] * 2, *["outro"] * 2]


@pytest.mark.parametrize(
    "text",
    [
        STEPS,
        "Hello World is the first program that most people write. It prints one line and stops.",
        "Open the events tab and subscribe to the topic. The broker then sends you each message.",
    ],
)
def test_content_stays(text):
    assert removed(cleaned(text)) == []


@pytest.mark.parametrize(
    ("ending", "cut"),
    [("Try it at groutmaster.com/free.", 3), ("The colour chart is at tiles.com.", 0)],
)
def test_a_sponsor_read_runs_from_its_opening_to_the_sponsors_link(ending, cut):
    read = ["This episode is brought to you by Groutmaster.", "Old grout cracks in winter.", ending]
    (result,) = trim([tagged("Mix the grout in a bucket.", *read, "Wipe the tiles with a sponge.")])
    assert removed(result) == [("sponsor", text) for text in read[:cut]]
