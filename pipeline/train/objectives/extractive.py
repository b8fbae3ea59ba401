"""Pick the sentences that a greedy oracle would."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from vidgist.stages.core.overlap import greedy_oracle
from vidgist.stages.networks.bertsum.inputs import Document, Integers
from vidgist.train.examples import Example
from vidgist.train.objectives.base import LENGTH_STEP, BertSumObjective, Encoded, Tally

Content = list[tuple[Document, Integers]]
"""A text's blocks, each with a label for every sentence."""


class Extractive(BertSumObjective[Content]):
    def encode(self, example: Example) -> Encoded[Content]:
        labels = np.zeros(len(example.sentences), np.int64)
        summary = "\n".join(example.summary)
        labels[greedy_oracle(example.sentences, summary, self.training.oracle_sentences)] = 1
        document = self.reader.document(example.sentences)
        blocks = [
            (block, labels[block.before :][: block.sentence_count])
            for block in self.reader.blocks(document)
        ]
        return Encoded(blocks, len(document.tokens), len(labels))

    def tally(self, contents: Sequence[Content]) -> Tally:
        blocks, labels = zip(*(block for content in contents for block in content), strict=True)
        inputs = self.tensors(self.reader.sentence_inputs(blocks, LENGTH_STEP))
        logits = self.model(**inputs).float()[inputs["positions"] >= 0]
        wanted = torch.from_numpy(np.concatenate(labels)).to(logits)
        loss = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
        return Tally(loss, loss, ((logits > 0) == wanted).sum())
