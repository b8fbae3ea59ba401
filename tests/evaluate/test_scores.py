import numpy as np
import pytest
import sacrebleu

from vidgist import InputError
from vidgist.evaluate.bootstrap import Estimate
from vidgist.evaluate.scores import METRICS, score
from vidgist.evaluate.sentences import split_sentences

REFERENCES = [
    "Sand the board first.\nThen oil the board with a soft cloth.",
    "Whisk two eggs in a bowl until they foam.",
    "Tune the low string by ear.",
]
PREDICTIONS = ["Oil the board with a soft rag. Sand the board.", "Whisk two eggs in a pan.", ""]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Ask Dr. Moss about 3.5 kg.", "Is it heavy?", '"Yes."', "Lift it, e.g. with a jack."],
        ["ask dr . moss first .", "it 's heavy !", "lift it"],
        ["[Person 1] oils it.", "[Person 2] waits."],
    ],
)
def test_sentences_are_the_same_in_lines_and_in_running_text(sentences):
    assert split_sentences(" ".join(sentences)) == sentences
    assert split_sentences("\n\n".join(sentences)) == sentences


def test_rouge_l_does_not_mind_the_order_or_the_layout_of_sentences():
    scores = score(["Then oil the board with a soft cloth. Sand the board first."], REFERENCES[:1])
    assert scores.values["rougeL"] == 100


def test_bleu_is_sacrebleus():
    expected = sacrebleu.corpus_bleu(PREDICTIONS, [REFERENCES], lowercase=True).score
    assert score(PREDICTIONS, REFERENCES).values["bleu"] == pytest.approx(expected)


def test_content_f1_pools_stems_and_ignores_the_template():
    scores = score(
        ["Learn how to sand boards in this free video.", "Eggs."],
        ["Expert tips on sanding a board.", "Whisk the eggs, sugar and cold milk."],
    )
    assert scores.per_example["content_f1"] == pytest.approx([100, 100 * 2 / (1 + 5)])
    assert scores.values["content_f1"] == pytest.approx(100 * 2 * 3 / (3 + 7))


def test_the_extremes():
    assert score(REFERENCES, REFERENCES).values == pytest.approx(dict.fromkeys(METRICS, 100))
    assert score(["", ""], ["", "Words."]).values == dict.fromkeys(METRICS, 0)


def test_an_interval_is_as_wide_as_theory_says():
    estimate = score(["yes", "no"] * 200, ["yes"] * 400)["rouge1"]
    margin = 1.96 * 50 / 400**0.5
    assert (estimate.low, estimate.high) == pytest.approx((50 - margin, 50 + margin), abs=0.6)
    assert f"{Estimate(1, -0.25, 2):+.1f}" == "+1.0 [-0.2, +2.0]"


def test_pairing_shows_a_lead_that_separate_intervals_hide():
    references = ["yes"] * 200
    worse = score(["yes"] * 100 + ["no"] * 100, references)
    better = score(["yes"] * 110 + ["no"] * 90, references)
    assert better["rouge1"].low < worse["rouge1"].high
    lead = better.minus(worse)["rouge1"]
    assert 0 < lead.low < lead.value == pytest.approx(5)
    assert better.where(np.arange(200) >= 100).values["rouge1"] == pytest.approx(10)


def test_lists_that_do_not_line_up_are_refused():
    with pytest.raises(InputError, match="2 predictions for 3 references"):
        score(PREDICTIONS[:2], REFERENCES)
    with pytest.raises(InputError, match="nothing to score"):
        score([], [])
    with pytest.raises(InputError, match="same examples"):
        score(["a"], ["a"]).minus(score(PREDICTIONS, REFERENCES))
