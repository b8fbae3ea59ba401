import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vidgist.stages.core.overlap import rouge_n, tokens
from vidgist.train import gaps
from vidgist.train.gaps import gap_count, mask_gaps, select_gaps
from vidgist.train.pyramid import mask_pyramid

TEXT = [
    "Hello.",
    "Sand the oak board.",
    "Oil the oak board and wax it.",
    "Oil and wax cost little.",
]
sentence = st.lists(st.sampled_from("abcdefgh"), max_size=6).map(" ".join)


def rouge_against_the_rest(sentences, chosen, unique):
    parts = [
        tokens(" ".join(s for index, s in enumerate(sentences) if (index in chosen) == side))
        for side in (True, False)
    ]
    return rouge_n(*(list(set(part)) if unique else part for part in parts), 1)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(sentence, max_size=10), st.sampled_from([0.15, 0.3, 0.9]), st.booleans())
def test_selection_equals_the_paper_s_definition(sentences, ratio, unique):
    places, count = range(len(sentences)), gap_count(len(sentences), ratio)
    alone = sorted(places, key=lambda at: -rouge_against_the_rest(sentences, {at}, unique))
    grown = set()
    for _ in range(count):
        free = [at for at in places if at not in grown]
        grown.add(max(free, key=lambda at: rouge_against_the_rest(sentences, grown | {at}, unique)))
    for way, expected in (("ind", alone[:count]), ("seq", grown)):
        strategy = f"{way}-{'uniq' if unique else 'orig'}"
        found = select_gaps(sentences, random.Random(0), strategy=strategy, ratio=ratio)
        assert found == sorted(expected)


def test_gaps_become_the_target():
    source, target = mask_gaps(TEXT, random.Random(0), mask="<gap>")
    assert (source, target) == ([*TEXT[:2], "<gap>", TEXT[3]], [TEXT[2]])
    lead = mask_gaps(TEXT, random.Random(0), mask="<gap>", strategy="lead", ratio=0.5, visible=1)
    assert lead == (TEXT, TEXT[:2])
    assert mask_gaps(TEXT[:1], random.Random(0), mask="<gap>") == (TEXT[:1], [])


def test_random_gaps_follow_the_seed():
    def draw(seed):
        return select_gaps(["a"] * 100, random.Random(seed), strategy="random", ratio=0.29)

    assert draw(1) == draw(1) != draw(2)
    assert len(set(draw(1))) == 29


@pytest.mark.parametrize("options", [{"ratio": 30}, {"ratio": 0}, {"strategy": "best"}])
def test_wrong_options_are_refused(options):
    with pytest.raises(ValueError, match=r"ratio|strategy"):
        select_gaps(TEXT, random.Random(0), **options)


def test_words_are_masked_as_in_bert_and_no_gap_leaks():
    words = [f"w{number}" for number in range(20_000)]
    text = ["secret " * 5000, " ".join(words)]
    source, _ = mask_gaps(text, random.Random(0), mask="<gap>", strategy="lead", word_mask="<w>")
    changed = [new for old, new in zip(words, source[1].split(), strict=True) if old != new]
    assert changed.count("<w>") == pytest.approx(0.12 * len(words), rel=0.1)
    assert len(changed) - changed.count("<w>") == pytest.approx(0.015 * len(words), rel=0.2)
    assert "secret" not in changed


@pytest.mark.parametrize("strategy", ["seq-orig", "seq-uniq"])
def test_a_long_transcript_scores_each_sentence_a_few_times(strategy, monkeypatch):
    rng = random.Random(0)
    words, weights = list(map(str, range(3000))), [1 / rank for rank in range(1, 3001)]
    sentences = [" ".join(rng.choices(words, weights, k=12)) for _ in range(1500)]
    calls, gain = [], gaps._Split.gain
    monkeypatch.setattr(gaps._Split, "gain", lambda *both: calls.append(1) or gain(*both))
    assert len(select_gaps(sentences, rng, strategy=strategy)) == 450
    assert len(calls) < 5 * len(sentences)


def test_the_pyramid_masks_what_documents_share():
    documents = [
        ["My cat sleeps all day long.", "You feed the sourdough starter with rye flour."],
        ["Feed the sourdough starter with flour each day.", "It rained in town last night."],
        ["Our bus was late once again.", "Bake the loaf in a dutch oven.", "Thanks."],
        ["A dutch oven helps to bake the loaf.", "Nobody came to see that film."],
    ]
    source, target = mask_pyramid(documents, random.Random(0), mask="<gap>")
    assert len(target) == 2
    assert all("starter" in sentence or "oven" in sentence for sentence in target)
    before, after = ([s for document in side for s in document] for side in (documents, source))
    hidden = [old for old, new in zip(before, after, strict=True) if new == "<gap>"]
    assert len(hidden) == 1
    assert hidden[0] in target
    assert mask_pyramid([["Alone."], []], random.Random(0), mask="<gap>") == ([["Alone."], []], [])
