"""Asks an entailment model whether a passage supports a sentence."""

from functools import cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from vidgist.stages.core import hub, paging, runtime

JUDGE_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"


class Judge:
    def __init__(self, device: str) -> None:
        folder = hub.fetch(JUDGE_MODEL, ["model.safetensors", "config.json", "tokenizer.json"])
        self._tokenizer = _tokenizer(folder)
        blueprint = "vidgist.stages.networks.entailment:blueprint"
        network = runtime.Network(
            blueprint, (folder,), "int8-weights", openvino_options=runtime.IN_GROUPS
        )
        self._runner = runtime.load(network, device)
        _warm_up(self._runner)

    def entailment(self, passage: str, sentence: str) -> float:
        ids = np.array([self._tokenizer.encode(passage, sentence).ids])
        (chances,) = self._runner.run(ids=ids, mask=np.ones_like(ids))
        return float(chances[0])


@cache
def _warm_up(runner: runtime.Runner) -> None:
    ids = np.ones((1, 8), np.int64)
    paging.warm_up(lambda: runner.run(ids=ids, mask=ids))


@cache
def _tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    # Evidence past the model's reach goes unread, which can cost a sentence but not admit one.
    tokenizer.enable_truncation(512)
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer
