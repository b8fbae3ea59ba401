"""Write the summary, token by token."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from vidgist.stages.networks.bertsum.abstractive import LONGEST_SUMMARY, Abstractor
from vidgist.stages.networks.bertsum.inputs import Document, Integers, Reader, padded
from vidgist.stages.networks.bertsum.layers import HIDDEN
from vidgist.train.examples import Example
from vidgist.train.objectives.base import LENGTH_STEP, BertSumObjective, Encoded, Tally

Content = tuple[Document, Integers]


def common_tokens(reader: Reader, summaries: Iterable[Sequence[str]], size: int) -> tuple[int, ...]:
    counts: Counter[int] = Counter()
    for summary in summaries:
        counts.update(reader.target(summary).tolist())
    specials = reader.config.specials.model_dump().values()
    ranked = dict.fromkeys([*specials, *(token for token, _ in counts.most_common())])
    return tuple(sorted(list(ranked)[:size]))


class Abstractive(BertSumObjective[Content]):
    model: Abstractor

    def encode(self, example: Example) -> Encoded[Content]:
        document = self.reader.document(example.sentences)
        # A summary that is cut keeps no closing token, so it does not teach stopping early.
        summary = self.reader.target(example.summary)[: LONGEST_SUMMARY + 1]
        return Encoded((document, summary), len(document.tokens), len(summary) - 1)

    def tally(self, contents: Sequence[Content]) -> Tally:
        documents, summaries = zip(*contents, strict=True)
        pad = self.config.specials.pad
        inputs = self.tensors(
            {
                **self.reader.encoder_inputs(documents, LENGTH_STEP),
                "source": padded([document.tokens for document in documents], pad, LENGTH_STEP),
                "summary": padded([summary[:-1] for summary in summaries], pad),
                "wanted": padded([summary[1:] for summary in summaries], pad),
            }
        )
        wanted = inputs.pop("wanted")
        generating, copying = self.model(**inputs)
        own, total, best = self._log_chances(generating, copying, inputs["source"], wanted)
        counted = wanted != pad
        loss = ((total - own) * counted).sum()
        spread = ((total - generating.mean(-1).float()) * counted).sum()
        smoothing = self.training.label_smoothing
        objective = (1 - smoothing) * loss + smoothing * spread
        return Tally(objective, loss, ((best == wanted) & counted).sum())

    def _log_chances(
        self, generating: Tensor, copying: Tensor | None, source: Tensor, wanted: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The wanted token's logit, the normalizer, and the likeliest token.

        Generating and copying share one softmax, and a token has the sum of its chances.
        """
        peak, likeliest = generating.detach().max(-1)
        best = self.model.output_tokens[likeliest]
        slots = self.model.slots[wanted]
        unknown = self.model.slots[self.config.specials.unknown]
        chosen = torch.where(slots < 0, unknown, slots)[..., None]
        wide = generating.float()
        own = wide.gather(-1, chosen)[..., 0]
        total = own - wide.log_softmax(-1).gather(-1, chosen)[..., 0]
        if copying is None:
            return own, total, best
        matches = wanted[..., None] == source[:, None]
        copied = copying.masked_fill(~matches, HIDDEN).logsumexp(-1)
        own = torch.logaddexp(own.masked_fill((slots < 0) & matches.any(-1), HIDDEN), copied)
        copy_peak, place = copying.detach().max(-1)
        best = torch.where(copy_peak > peak, source.gather(1, place), best)
        return own, torch.logaddexp(total, copying.logsumexp(-1)), best
