"""MatchSum: of a text's candidate summaries, the better should lie nearer to the text."""

from collections.abc import Sequence

import torch
from torch import Tensor

from vidgist.stages.core.overlap import rouge_l, rouge_n, tokens
from vidgist.stages.networks.bertsum.inputs import Document
from vidgist.stages.summarize.bertsum import score_sentences
from vidgist.stages.summarize.bertsum.extraction import candidates
from vidgist.train.examples import Example
from vidgist.train.objectives.base import LENGTH_STEP, BertSumObjective, Encoded, Tally

Content = tuple[Document, list[Document]]
"""The text; and the reference, followed by the candidates from best to worst."""

GOLD_MARGIN, RANK_MARGIN = 0.0, 0.01


class Matching(BertSumObjective[Content]):
    def encode(self, example: Example) -> Encoded[Content]:
        (scores,) = score_sentences([example.sentences], self.config.model.extractor, "cpu")
        offers = [
            [example.sentences[place] for place in offer]
            for offer in candidates(scores, self.config.decoding)
        ]
        offers.sort(key=lambda offer: -_mean_rouge(offer, example.summary))
        text, *summaries = (
            self.reader.document([" ".join(sentences)])
            for sentences in (example.sentences, example.summary, *offers)
        )
        length = sum(len(each.tokens) for each in (text, *summaries))
        return Encoded((text, summaries), length, 1)

    def tally(self, contents: Sequence[Content]) -> Tally:
        texts = self._embed([text for text, _ in contents])
        summaries = self._embed([summary for _, own in contents for summary in own])
        by_text = summaries.split([len(own) for _, own in contents])  # type: ignore[no-untyped-call]
        nearness = [(own * text).sum(-1) for text, own in zip(texts, by_text, strict=True)]
        loss = torch.stack([margin_loss(each[0], each[1:]) for each in nearness]).sum()
        return Tally(loss, loss, torch.stack([each[1:].argmax() == 0 for each in nearness]).sum())

    def _embed(self, documents: list[Document]) -> Tensor:
        """In two halves by length, which spares most of the padding."""
        order = torch.tensor([len(each.tokens) for each in documents]).argsort(stable=True)
        halves = [[documents[place] for place in half] for half in order.chunk(2)]
        inputs = [self.tensors(self.reader.text_inputs(half, LENGTH_STEP)) for half in halves]
        return torch.cat([self.model(**each) for each in inputs])[order.argsort()]


def margin_loss(gold: Tensor, ranked: Tensor) -> Tensor:
    """The reference should beat every candidate, and each candidate those ranked below it."""
    loss = (ranked - gold + GOLD_MARGIN).relu().mean()
    for gap in range(1, len(ranked)):
        loss = loss + (ranked[gap:] - ranked[:-gap] + gap * RANK_MARGIN).relu().mean()
    return loss


def _mean_rouge(candidate: Sequence[str], reference: Sequence[str]) -> float:
    ours, theirs = ([tokens(text, stem=True) for text in side] for side in (candidate, reference))
    flat = [[token for sentence in side for token in sentence] for side in (ours, theirs)]
    return (rouge_n(flat[0], flat[1], 1) + rouge_n(flat[0], flat[1], 2) + rouge_l(ours, theirs)) / 3
