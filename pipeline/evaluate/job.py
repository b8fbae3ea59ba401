"""The steps of an evaluation, in order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from vidgist.cache import Cache
from vidgist.corpora import Pair, plain
from vidgist.evaluate.copying import copy_from
from vidgist.evaluate.evaluation import Evaluation, FailedPair, Table
from vidgist.evaluate.extracts import count_words, extracts
from vidgist.evaluate.loading import load
from vidgist.evaluate.options import Options
from vidgist.evaluate.predictions import write_predictions
from vidgist.evaluate.scores import score
from vidgist.evaluate.summarizing import sentences_of, summarize_texts
from vidgist.files import check_writable
from vidgist.settings import Settings
from vidgist.stages.core import progress
from vidgist.stages.core.errors import InputError, SettingsError
from vidgist.stages.core.overlap import tokens
from vidgist.stages.summarize import DEFAULT_SUMMARIZER, check_summarizer


def run_evaluation(
    source: str | Iterable[Pair] | None,
    predictions: str | Sequence[str] | None,
    settings: Settings,
    options: Options,
) -> Evaluation:
    _check(source, predictions, settings, options)
    pairs, bad_rows, given = load(
        source, predictions, options, summarizing=bool(settings.summarizer)
    )
    texts = [plain(pair.text) for pair in pairs]
    references = [pair.summary for pair in pairs]
    lengths = [
        max(count_words(plain(reference)), 1) if options.match_length else settings.words
        for reference in references
    ]
    if options.train and not all(texts):
        raise InputError("The nearest training text needs the texts: give the pairs as well.")
    # First, so that a wrong path does not wait for hours of summarizing.
    copies = copy_from(options.train, texts, Cache(settings.cache)) if options.train else None

    if given is None:
        system = _name(settings.summarizer or DEFAULT_SUMMARIZER)
        results = summarize_texts(texts, lengths, settings)
        own = [result.summary.text if result.summary else "" for result in results]
        errors = [result.error for result in results]
    else:
        system, own = "predictions", [prediction or "" for prediction in given]
        errors = ["It has no prediction." if prediction is None else None for prediction in given]
    if options.save_predictions:
        write_predictions(options.save_predictions, pairs, own)

    baselines = _extracts(texts, references, lengths, settings) if all(texts) else {}
    if copies:
        baselines |= {"constant": [copies.constant] * len(pairs), "nearest": copies.summaries}
    if system in (*baselines, "references"):
        system += " (model)"
    said = {system: own, **baselines}
    table = _table(system, said, references)
    novel = np.less(copies.cosines, options.close) if copies else np.zeros(0, bool)
    return Evaluation(
        table,
        said,
        [FailedPair(pair.id, error) for pair, error in zip(pairs, errors, strict=True) if error],
        bad_rows,
        list(_warnings(own, texts, references, copies.bad_rows if copies else 0)),
        options.close if copies else None,
        table.where(novel) if novel.any() else None,
    )


def _check(source: object, predictions: object, settings: Settings, options: Options) -> None:
    if settings.summarizer and predictions is not None:
        raise SettingsError("Give a summarizer or predictions, not both.")
    if settings.summarizer and not settings.server:
        check_summarizer(settings.summarizer)
    if options.match_length and settings.words:
        raise SettingsError("Give a number of words or match the references' length, not both.")
    if options.save_predictions:
        inputs = [name for name in (source, predictions, options.train) if isinstance(name, str)]
        check_writable(options.save_predictions, "The file for the predictions", inputs)
        check_outside(options.save_predictions, "The file for the predictions", inputs)


def check_outside(path: Path, role: str, corpora: Iterable[str | None]) -> None:
    """Refuse to replace a file in a corpus's folder. Markdown is never a corpus's."""
    folders = [Path(corpus).expanduser().resolve() for corpus in corpora if corpus]
    if path.is_file() and path.suffix != ".md" and any(map(path.resolve().is_relative_to, folders)):
        raise SettingsError(f"{role} would overwrite a file in the corpus's folder.")


def _name(summarizer: str) -> str:
    """A folder's parents stay out of the report: a home folder is named after its owner."""
    folder = Path(summarizer).expanduser()
    return folder.resolve().name if folder.is_dir() else summarizer


def _extracts(
    texts: Sequence[str],
    references: Sequence[str],
    lengths: Sequence[int | None],
    settings: Settings,
) -> dict[str, Sequence[str]]:
    rows = []
    split = sentences_of(texts, settings)
    with progress.task("Making the baselines") as update:
        for sentences, reference, words in zip(split, references, lengths, strict=True):
            rows.append(extracts(sentences, plain(reference), words))
            update(len(rows), len(texts))
    return {name: [row[name] for row in rows] for name in rows[0]}


def _table(system: str, said: Mapping[str, Sequence[str]], references: Sequence[str]) -> Table:
    scores = {}
    with progress.task("Scoring") as update:
        for name, summaries in said.items():
            scores[name] = score(summaries, references)
            update(len(scores), len(said))
    lengths = {
        name: np.array([count_words(plain(summary)) for summary in summaries])
        for name, summaries in {**said, "references": references}.items()
    }
    return Table(system, scores, lengths)


def _warnings(
    own: Sequence[str], texts: Sequence[str], references: Sequence[str], bad_training_rows: int
) -> Iterator[str]:
    counts = {
        "Empty predictions, which score 0": sum(not prediction.strip() for prediction in own),
        "References without Latin letters or digits, on which ROUGE is always 0": sum(
            not tokens(reference) for reference in references
        ),
        "Pairs without a text, which leave the table without baselines": (
            any(texts) * sum(not text for text in texts)
        ),
        "Rows of the training corpus that could not be read": bad_training_rows,
    }
    return (f"{subject}: {count}." for subject, count in counts.items() if count)
