"""The baseline: bart-large-cnn summarizes each chunk, and then the chunks' summaries.

It searches with its published settings, in CTranslate2 with 8-bit weights, which is several times
faster than transformers.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from vidgist.evaluate.sentences import split_sentences
from vidgist.stages.core import hub
from vidgist.stages.core.devices import thread_count

_MODEL = "facebook/bart-large-cnn"
_WINDOW = 1022
_TOKENS_PER_WORD = 1.3
_CHUNK_WORDS = 40
"""The summaries of an hour's chunks then fit in one window."""


class Bart:
    def __init__(self, converted: Path) -> None:
        self._converted = converted
        self._folder = hub.fetch(_MODEL, ["*.json", "merges.txt", "model.safetensors"])
        self._tokenizer = Tokenizer.from_file(str(self._folder / "tokenizer.json"))

    @cached_property
    def _network(self) -> Any:
        import ctranslate2

        if not (self._converted / "model.bin").exists():
            converter = ctranslate2.converters.TransformersConverter(str(self._folder))
            converter.convert(str(self._converted), quantization="int8", force=True)
        return ctranslate2.Translator(str(self._converted), intra_threads=thread_count())

    def summarize(self, texts: Sequence[str], words: int) -> list[str]:
        last = []
        for text in texts:
            while len(chunks := self._chunks(text)) > 1:
                text = " ".join(self._write(chunks, _CHUNK_WORDS))
            last += chunks
        return self._write(last, words)

    def _chunks(self, text: str) -> list[list[str]]:
        """The fewest chunks that fit, of equal length."""
        tokens = self._tokenizer.encode(" ".join(text.split()), add_special_tokens=False).tokens
        count = -(-len(tokens) // _WINDOW)
        size = -(-len(tokens) // count)
        return [tokens[start : start + size] for start in range(0, len(tokens), size)]

    def _write(self, chunks: Sequence[list[str]], words: int) -> list[str]:
        results = self._network.translate_batch(
            [["<s>", *chunk, "</s>"] for chunk in chunks],
            target_prefix=[["<s>"]] * len(chunks),
            max_batch_size=4,
            beam_size=4,
            length_penalty=2.0,
            no_repeat_ngram_size=3,
            min_decoding_length=round(0.9 * words * _TOKENS_PER_WORD),
            max_decoding_length=round(1.4 * words * _TOKENS_PER_WORD),
        )
        ids = [[self._tokenizer.token_to_id(t) for t in each.hypotheses[0]] for each in results]
        return [_fitted(text, words) for text in self._tokenizer.decode_batch(ids)]


def _fitted(text: str, words: int) -> str:
    """The first sentences, as near to `words` as they come."""
    sentences = split_sentences(text)
    misses = [abs(total - words) for total in accumulate(len(s.split()) for s in sentences)]
    return " ".join(sentences[: misses.index(min(misses)) + 1]) if sentences else ""
