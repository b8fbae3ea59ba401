from itertools import combinations

import pytest

from vidgist.evaluate.constant import best_constant
from vidgist.evaluate.extracts import extracts
from vidgist.evaluate.nearest import nearest
from vidgist.stages.core.overlap import rouge_n, tokens

SENTENCES = [
    "Good morning to everybody.",
    "The weather is lovely.",
    "A dry chain wears the gears.",
    "Oil the chain and gears.",
    "Wipe the oil off the chain.",
]


def test_each_extract_takes_its_own_sentences():
    found = extracts(SENTENCES, "Wipe off the oil.", None)
    assert {name: text.split("\n") for name, text in found.items()} == {
        "lead-3": SENTENCES[:3],
        "textrank-baseline": SENTENCES[2:],
        "oracle": SENTENCES[4:],
    }


@pytest.mark.parametrize(("words", "count"), [(1, 1), (9, 2), (12, 3), (500, 5)])
def test_the_lead_stops_at_the_sentence_end_nearest_to_the_length(words, count):
    assert extracts(SENTENCES, "Oil.", words)["lead"].split("\n") == SENTENCES[:count]


def test_no_other_choice_of_words_beats_the_constant():
    summaries = ["see it in a free clip", "a cat in a clip", "free fish", "see a dog in a box"]

    def total(words):
        return sum(rouge_n(words, tokens(summary), 1) for summary in summaries)

    pool = ["a", *sorted(set(tokens(" ".join(summaries))))]
    best = max(total(words) for size in range(1, 9) for words in combinations(pool, size))
    constant = tokens(best_constant(summaries))
    assert total(constant) == pytest.approx(best)
    assert constant.index("see") < constant.index("in") < constant.index("clip")
    assert best_constant(["…"]) == ""


def test_the_neighbour_shares_rare_words_however_they_are_spelled():
    training = ["the the the the cat", "the lathe is n t new", "the dog", "…"]
    texts = ["The LATHE is n't new!", "the the the lathe", "quinoa", "", "the dog eats quinoa"]
    places, cosines = zip(*nearest(texts, training), strict=True)
    assert (places[0], cosines[0]) == (1, pytest.approx(1))
    assert cosines[2:4] == (0, 0)
    assert places[4] == 2
    assert cosines[4] < 0.6
    assert nearest(texts[4:], training) == [(2, cosines[4])]
