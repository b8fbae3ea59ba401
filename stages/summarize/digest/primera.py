"""The input that PRIMERA and other LED models read: documents side by side in one window."""

from collections.abc import Sequence
from dataclasses import dataclass

from vidgist.stages.summarize.digest.bags import Recordings
from vidgist.stages.summarize.digest.cluster_rouge import Place
from vidgist.stages.summarize.seq2seq import Seq2Seq

SEPARATOR = "<doc-sep>"

_SMALLEST_BUDGET = 100
"""In tokens. Documents that would get fewer are read in several windows."""


@dataclass(frozen=True, slots=True)
class Window:
    ids: list[int]
    places: list[Place]
    """The sentences that it holds."""


def separator_id(model: Seq2Seq) -> int:
    """An LED that was not trained on several documents has only its end token."""
    return int(model.tokenizer.get_vocab().get(SEPARATOR, model.tokenizer.eos_token_id))


def fill_windows(
    recordings: Recordings, rankings: Sequence[Sequence[int]], model: Seq2Seq
) -> list[Window]:
    """Each document's budget goes to its best sentences, where PRIMERA would cut off its end."""
    tokenizer, separator = model.tokenizer, separator_id(model)
    special = {*tokenizer.all_special_ids, separator} - {tokenizer.unk_token_id}

    def encode(number: int) -> list[list[int]]:
        texts = [f" {passage.text}" for passage in recordings[number]]
        rows = tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
        return [[token for token in row if token not in special] for row in rows]

    numbers = [number for number, passages in enumerate(recordings) if passages]
    count = -(-len(numbers) // max(model.window // _SMALLEST_BUDGET, 1))
    windows = []
    for part in range(count):
        group = numbers[part * len(numbers) // count : (part + 1) * len(numbers) // count]
        rows = {number: encode(number) for number in group}
        kept = _share_out(rows, rankings, model.window - 2 - len(group))
        ids = [] if tokenizer.bos_token_id is None else [tokenizer.bos_token_id]
        for number in group:
            ids += [*(token for index in kept[number] for token in rows[number][index]), separator]
        places = [(number, index) for number in group for index in kept[number]]
        windows.append(Window([*ids, tokenizer.eos_token_id], places))
    return windows


def _share_out(
    rows: dict[int, list[list[int]]], rankings: Sequence[Sequence[int]], room: int
) -> dict[int, list[int]]:
    """Equal budgets, the shortest document first, so that what it leaves goes to the others."""
    kept: dict[int, list[int]] = {}
    for number in sorted(rows, key=lambda number: sum(map(len, rows[number]))):
        budget = room // (len(rows) - len(kept))
        chosen = []
        for index in rankings[number]:
            if (size := len(rows[number][index])) <= budget:
                chosen.append(index)
                budget, room = budget - size, room - size
        kept[number] = sorted(chosen)
    return kept
