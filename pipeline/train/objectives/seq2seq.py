"""Fine-tunes an encoder-decoder from the hub, such as PEGASUS, BART, T5 or LED."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from torch.nn import functional

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.overlap import rouge_n, tokens
from vidgist.stages.networks.bertsum.inputs import GAP, Integers, padded
from vidgist.stages.summarize import seq2seq
from vidgist.train.examples import Example
from vidgist.train.objectives.base import Encoded, Objective, Tally
from vidgist.train.recipe import Training

Content = list[tuple[Integers, Integers]]
"""Each window of the text, with the part of the summary that comes from it."""

_IGNORED = -100
_MASKS = ("<mask_1>", "<sent-mask>", "<mask>", "<extra_id_0>", "[MASK]")
"""PEGASUS's, PRIMERA's, BART's, T5's and BERT's."""
_BETWEEN_DOCUMENTS = "\ue001"


def require_seq2seq(name: str) -> None:
    if not seq2seq.is_seq2seq(name):
        raise SettingsError(f"{name} is not an encoder-decoder.")


class Seq2Seq(Objective[Content]):
    model: Any

    def __init__(self, name: str, training: Training) -> None:
        self._writer, self._training = seq2seq.load(name, "cpu"), training
        # The loaded network is shared with whatever else this process summarizes.
        self.model = deepcopy(self._writer.network)
        self.pretrained = self.model
        self._tokenizer = self._writer.tokenizer
        known = self._tokenizer.get_vocab()
        mask = next((known[name] for name in _MASKS if name in known), self._tokenizer.unk_token_id)
        self._separator = known.get("<doc-sep>")
        self._marks = {
            GAP: mask,
            _BETWEEN_DOCUMENTS: self._separator or self._tokenizer.eos_token_id,
        }
        # As tokens of their own while the text is cut into windows, in a copy of the tokenizer.
        self._writer = deepcopy(self._writer, {id(self._writer.network): self.model})
        self._writer.tokenizer.add_tokens(list(self._marks))
        self._mark_ids = {
            self._writer.tokenizer.convert_tokens_to_ids(mark): token
            for mark, token in self._marks.items()
        }

    def encode(self, example: Example) -> Encoded[Content]:
        bounds = pairwise([0, *accumulate(example.documents or [len(example.sentences)])])
        documents = [" ".join(example.sentences[start:stop]) for start, stop in bounds]
        windows = self._writer.windows(_BETWEEN_DOCUMENTS.join(documents))
        content = [
            (np.array([self._mark_ids.get(token, token) for token in ids]), self._target(part))
            for ids, part in zip(windows, self._share_out(example.summary, windows), strict=True)
            if part
        ]
        lengths = [sum(map(len, side)) for side in zip(*content, strict=True)]
        return Encoded(content, lengths[0], lengths[1])

    def _share_out(self, summary: list[str], windows: list[list[int]]) -> list[list[str]]:
        """A long text is summarized window by window, so that is how it is learned."""
        if len(windows) == 1:
            return [summary]
        words = [tokens(text) for text in self._writer.tokenizer.batch_decode(windows)]
        parts: list[list[str]] = [[] for _ in windows]
        for sentence in summary:
            parts[int(np.argmax([rouge_n(tokens(sentence), own, 1) for own in words]))].append(
                sentence
            )
        return parts

    def _target(self, sentences: list[str]) -> Integers:
        ids = self._tokenizer(
            text_target=" ".join(sentences), split_special_tokens=True, verbose=False
        )
        return np.array(ids["input_ids"][: self._writer.longest_reply])

    def tally(self, contents: Sequence[Content]) -> Tally:
        sources, targets = zip(*(pair for content in contents for pair in content), strict=True)
        ids = padded(sources, self._tokenizer.pad_token_id)
        arrays = {
            "input_ids": ids,
            "attention_mask": padded([np.ones_like(source) for source in sources], 0),
            "labels": padded(targets, _IGNORED),
        }
        if self._writer.is_led:
            is_global = (ids == self._separator) | (np.arange(ids.shape[1]) == 0)
            arrays["global_attention_mask"] = is_global.astype(np.int64)
        inputs = self.tensors(arrays)
        wanted = inputs.pop("labels")
        started = self.model.prepare_decoder_input_ids_from_labels(wanted)
        logits = self.model(**inputs, decoder_input_ids=started, use_cache=False).logits
        logits, wanted = logits[wanted != _IGNORED].float(), wanted[wanted != _IGNORED]
        smoothing = self._training.label_smoothing
        return Tally(
            functional.cross_entropy(logits, wanted, reduction="sum", label_smoothing=smoothing),
            functional.cross_entropy(logits.detach(), wanted, reduction="sum"),
            (logits.argmax(-1) == wanted).sum(),
        )

    def save(self, folder: Path) -> None:
        with seq2seq.quietly():
            self.model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)
