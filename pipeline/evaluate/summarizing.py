"""Takes a corpus's texts through the pipeline that `summarize` uses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from vidgist.evaluate.sentences import split_sentences
from vidgist.result import Result
from vidgist.run import Pipeline
from vidgist.settings import Settings
from vidgist.source import Source
from vidgist.stages.core import progress
from vidgist.stages.core.errors import ModelError

_GROUP_TEXTS, _GROUP_CHARACTERS = 64, 1 << 20
_LONGEST_MEAN_SENTENCE = 60
"""In words. Beyond it a text has lost its punctuation, and its lead would be all of it."""


def summarize_texts(
    texts: Sequence[str], lengths: Sequence[int | None], settings: Settings
) -> list[Result]:
    """A result for each text, with a summary of about its number of words."""
    return _run("Summarizing the corpus", texts, lengths, settings, with_summary=True)


def sentences_of(texts: Sequence[str], settings: Settings) -> list[list[str]]:
    """Split by rule, after restoring the punctuation of the texts that have none."""
    split = [split_sentences(text) for text in texts]
    bare = [
        place
        for place, text in enumerate(texts)
        if len(text.split()) > _LONGEST_MEAN_SENTENCE * len(split[place])
    ]
    only_marks = Settings(trim=False, anonymize=False, device=settings.device, cache=settings.cache)
    unsplit = [texts[place] for place in bare]
    results = _run("Finding sentences", unsplit, [None] * len(bare), only_marks, with_summary=False)
    for place, result in zip(bare, results, strict=True):
        if not result.error:
            split[place] = [sentence.text for sentence in result.transcript.sentences]
    return split


def _run(
    label: str,
    texts: Sequence[str],
    lengths: Sequence[int | None],
    settings: Settings,
    *,
    with_summary: bool,
) -> list[Result]:
    by_length: defaultdict[int | None, list[int]] = defaultdict(list)
    for place, words in enumerate(lengths):
        by_length[words].append(place)
    results: dict[int, Result] = {}
    with progress.task(label) as update:
        for words, places in by_length.items():
            sized = settings.model_copy(update={"words": words})
            pipeline = Pipeline(sized, with_summary=with_summary)
            for group in _groups(places, texts):
                sources = [Source("-", text=texts[place]) for place in group]
                for place, outcome in zip(group, pipeline.run(sources), strict=True):
                    # It says nothing of the row, and the cache keeps what is done.
                    if outcome.failure is ModelError:
                        raise ModelError(outcome.result.error)
                    results[place] = outcome.result
                update(len(results), len(texts))
    return [results[place] for place in range(len(texts))]


def _groups(places: Sequence[int], texts: Sequence[str]) -> Iterator[list[int]]:
    group: list[int] = []
    characters = 0
    for place in places:
        if len(group) >= _GROUP_TEXTS or characters >= _GROUP_CHARACTERS:
            yield group
            group, characters = [], 0
        group.append(place)
        characters += len(texts[place])
    yield group
