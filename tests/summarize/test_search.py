import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from summary_samples import PUNCTURE, TOPICS, talk_about, timed, topic_of

from vidgist import SettingsError
from vidgist.stages.summarize.passages import read_passages
from vidgist.stages.summarize.search import find, finding
from vidgist.stages.summarize.search.question import read_question

HOW_TO = read_passages(timed(PUNCTURE).kept)
LECTURES = [read_passages(timed(talk_about(topic, 40)).kept) for topic in TOPICS]


def best(found):
    return max(found.hits, key=lambda hit: hit.score).passage


@pytest.mark.parametrize(
    ("query", "start"),
    [
        ("How long should the glue dry?", 25),
        ("what is the SANDPAPER for", 20),
        ("What pressure should I pump it up to?", 45),
        ("What did [Person 2] find?", 40),
        ("How long does it take to fix a bike?", 0),
    ],
)
def test_a_short_how_to_is_answered_with_the_sentence_and_its_time(query, start):
    assert best(find([HOW_TO], query)).start == start


@pytest.mark.parametrize(
    "query",
    ["How long should the dough rise?", "Who won the World Cup?", "What is love?", "Person 7?"],
)
def test_a_question_about_something_else_is_refused(query):
    found = find([HOW_TO], query)
    assert (found.hits, found.general, found.quotes()) == ((), False, [])


@pytest.mark.parametrize(
    "query", ["What is this about?", "Summarize the whole meeting.", "main takeaways", "tl;dr"]
)
def test_a_question_about_the_whole_is_general(query):
    found = find([HOW_TO], query, words=40)
    assert found.general
    assert 20 < sum(hit.passage.length for hit in found.hits) <= 40


def test_the_right_stretch_is_found_without_any_of_its_words():
    found = find([[p for lecture in LECTURES for p in lecture]], "beekeeping", words=200)
    assert {topic_of(hit.passage.text) for hit in found.hits} == {"bees"}


@pytest.mark.parametrize("most_blocks", [1000, 5])
def test_hits_name_their_recording(most_blocks, monkeypatch):
    monkeypatch.setattr(finding, "_MOST_BLOCKS", most_blocks)
    found = find([[], *LECTURES], "Which telescope shows a comet?", words=150)
    assert {hit.recording for hit in found.hits} == {2}
    assert all(LECTURES[1][hit.index] is hit.passage for hit in found.hits)


def test_a_named_speaker_is_preferred():
    lines = [
        "The case should be made of rubber because rubber survives a fall.",
        "The case should be made of wood because wood looks warm on a table.",
    ]
    meeting = read_passages(timed(lines, ["Designer A", "Designer B"]).kept)
    for speaker in ("Designer A", "Designer B"):
        assert best(find([meeting], f"What did {speaker} say about the case?")).speaker == speaker
        said = find([meeting], f"What did {speaker} say?")
        assert ([hit.passage.speaker for hit in said.hits], said.general) == ([speaker], False)


def test_a_question_is_reduced_to_its_subject():
    question = read_question("What did the group decide about the U.S.B. port and AI?", [])
    assert (list(question.subject.values()), list(question.kinds)) == (
        ["usb", "port", "ai"],
        ["decid"],
    )


@pytest.mark.parametrize("query", ["???", "glue " * 1001])
def test_a_query_without_words_or_without_end_is_refused(query):
    with pytest.raises(SettingsError, match="query"):
        find([HOW_TO], query)


def test_an_empty_recording_covers_nothing():
    assert not find([[]], "glue").hits


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(1, 400), st.sampled_from(["glue", "What is it about?", "honey and nectar"]))
def test_hits_and_quotes_are_in_order_and_within_the_budget(words, query):
    found = find([HOW_TO, *LECTURES], query, words=words)
    for hits in (found.hits, found.quotes(words)):
        places = [(hit.recording, hit.index) for hit in hits]
        assert places == sorted(set(places))
        assert len(hits) == 1 or 0 < sum(hit.passage.length for hit in hits) <= words
    assert tuple(hit for run in found.stretches() for hit in run) == found.hits
