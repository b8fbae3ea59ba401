import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from vidgist.stages.core.overlap import greedy_oracle, rouge_l, rouge_n, tokens

REFERENCE_SCORER = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)
WORDS = ["the", "a", "runs", "Running", "was", "dying", "don't", "3.5", "café", "-", "\n", "\n"]
texts = st.lists(st.sampled_from(WORDS), max_size=90).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(texts, texts)
def test_rouge_equals_the_rouge_score_package(candidate, reference):
    expected = REFERENCE_SCORER.score(reference, candidate)
    words = tokens(candidate, stem=True), tokens(reference, stem=True)
    lines = [
        [tokens(line, stem=True) for line in text.split("\n")] for text in (candidate, reference)
    ]
    found = [rouge_n(*words, 1), rouge_n(*words, 2), rouge_l(*lines)]
    assert found == pytest.approx([score.fmeasure for score in expected.values()])


def test_the_oracle_adds_what_is_missing_and_stops_when_nothing_helps():
    sentences = ["Oil the chain.", "Hello all.", "Lift the wheel.", "Lift the wheel, folks."]
    assert greedy_oracle(sentences, "Lift the wheel and oil the chain.") == [0, 2]
    assert greedy_oracle(sentences, "Lift the wheel up and oil it.", limit=1) == [2]
    assert greedy_oracle(sentences, "Bake bread.") == []
    assert greedy_oracle([], "Bake bread.") == greedy_oracle(sentences, "") == []
