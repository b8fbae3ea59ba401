import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from summary_samples import PUNCTURE, talk_about

from vidgist.stages.core.transcript import Transcript
from vidgist.stages.summarize.passages import read_passages
from vidgist.stages.summarize.topics import topic_starts


def passages_of(lines):
    return read_passages(Transcript.from_texts(lines).sentences)


def rambling(sentences):
    """Speech whose rare words drift, as a real talk's do, over a stock of common ones."""
    draw = random.Random(0)

    def word(at):
        return f"w{draw.randrange(150)}" if draw.random() < 0.6 else f"r{at + draw.randrange(120)}"

    return [f"So the {' of '.join(word(at) for _ in range(6))}." for at in range(sentences)]


def test_topics_of_uneven_length_are_divided_where_they_meet():
    lengths = {"bread": 30, "stars": 55, "taxes": 20, "bees": 35}
    lines = [line for topic, count in lengths.items() for line in talk_about(topic, count)]
    assert {0, 30, 85, 105} <= set(topic_starts(passages_of(lines)))


@pytest.mark.parametrize(
    ("between", "start"),
    [
        (["Moving on to the rest of it now.", "They are all very much the same."], 14),
        (["They are all very much the same.", "Moving on to the rest of it now."], 15),
    ],
)
def test_wording_settles_where_a_topic_starts(between, start):
    lines = [*talk_about("bread", 14), *between, *talk_about("stars", 14)]
    assert topic_starts(passages_of(lines)) == [0, start]


@pytest.fixture(scope="module")
def three_hours():
    return passages_of(rambling(2250))


@pytest.mark.parametrize("place", [0, 1100, 2250])
def test_a_short_digression_in_three_hours_is_one_topic(three_hours, place):
    digression = passages_of([*PUNCTURE.splitlines(), *talk_about("bees", 12)])
    passages = [*three_hours[:place], *digression, *three_hours[place:]]
    spans = pairwise([*topic_starts(passages), len(passages)])
    assert pytest.approx((place, place + len(digression)), abs=2) in list(spans)


def test_chapters_grow_slowly_in_number_and_none_is_tiny(three_hours):
    starts = [topic_starts(three_hours[:count]) for count in (125, 750, 2250)]
    assert [len(found) for found in starts] == pytest.approx([8, 15, 23], rel=0.15)
    assert all(after - before >= 7 for found in starts for before, after in pairwise(found))


@settings(derandomize=True, max_examples=20, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Yes.", "It is what it is, you see.", "Bees make wax.", "word " * 45]),
            st.sampled_from([1, 30, 300]),
        ),
        max_size=4,
    )
)
@pytest.mark.filterwarnings("error")
def test_any_speech_is_divided_in_order(runs):
    passages = passages_of(line for line, count in runs for _ in range(count))
    starts = topic_starts(passages)
    assert starts[0] == 0
    assert starts == sorted(set(starts))
    assert starts[-1] < max(len(passages), 1)


@pytest.mark.filterwarnings("error")
def test_an_hour_without_a_content_word_is_divided_evenly():
    assert len(topic_starts(passages_of(["It is what it is, you see."] * 1300))) in range(10, 16)
