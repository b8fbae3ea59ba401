import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from summary_samples import timed

from vidgist.stages.summarize.clarity import CLEAR, clarity
from vidgist.stages.summarize.passages import LONGEST, read_passages


def read(*lines):
    return read_passages(timed(lines).sentences)


@pytest.mark.parametrize(
    ("spoken", "quoted"),
    [
        ("So, um, the the glue has to, uh, dry.", "The glue has to dry."),
        ("We need, we need a, you know, bigger patch.", "We need a bigger patch."),
        ("Bring glue, um, patches and levers, uh.", "Bring glue, patches and levers."),
        ("it 's ready , so go", "It's ready, so go."),
        ("And iPhone cases crack.", "iPhone cases crack."),
    ],
)
def test_fillers_and_stutters_go(spoken, quoted):
    assert [passage.text for passage in read(spoken)] == [quoted]


@pytest.mark.parametrize(
    "spoken",
    [
        "The hole is 5 mm wide and sent him to the ER.",
        "Dial five five five, which she had had for years.",
        "So far the tires I like hold air.",
        "If you know, tell [Person 1].",
    ],
)
def test_words_that_only_look_like_fillers_stay(spoken):
    assert [passage.text for passage in read(spoken)] == [spoken]


def test_a_dropped_but_comes_back_when_the_passage_is_read_in_context():
    (passage,) = read("Okay, but a new valve would cost more.")
    assert passage.text == "A new valve would cost more."
    assert passage.in_context == "But a new valve would cost more."


def test_a_run_on_is_divided_at_its_clauses_and_keeps_its_times():
    clause = "we patch tube number {} with glue from the small red kit"
    parts = read(", and ".join(clause.format(n) for n in range(10)) + ".")
    assert len(parts) > 2
    assert all(part.text.startswith("We patch") and part.text.endswith("kit.") for part in parts)
    assert (parts[0].start, parts[-1].end) == (0.0, 4.5)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["um,", "the", "and", "tube", "tube,", ",", "so"]), min_size=1))
def test_no_content_word_is_lost_and_no_passage_runs_on(words):
    # Numbered, because "the tube the tube" is a stutter.
    words = [word.replace("tube", f"tube{n}") for n, word in enumerate(words * 9)]
    passages = read(" ".join(words))
    found = [term for passage in passages for term in passage.terms]
    assert found == [word.strip(",") for word in words if word.startswith("tube")]
    assert all(passage.length <= LONGEST for passage in passages)


@pytest.mark.parametrize(
    ("sentence", "is_clear"),
    [
        ("Press the patch firmly onto the tube for sixty seconds.", True),
        ("The board agreed to move the product launch to March.", True),
        ("Yeah, I guess that's kind of it.", False),
        ("Would the patch stick to a wet inner tube in winter?", False),
        ("Which means the rubber patch needs fresh glue every year.", False),
        ("The rubber patch covers the puncture hole and the...", False),
    ],
)
def test_only_complete_statements_are_clear(sentence, is_clear):
    assert (clarity(read(sentence)[0]) >= CLEAR) == is_clear
