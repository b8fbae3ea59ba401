"""Puts a digest together: topics, quoted points and, with a writer, an overview."""

from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from operator import itemgetter

from vidgist.stages.core.errors import SettingsError
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.summarize.digest.bags import Recordings
from vidgist.stages.summarize.digest.choosing import Chooser
from vidgist.stages.summarize.digest.cluster_rouge import Place
from vidgist.stages.summarize.digest.credits import without_credits
from vidgist.stages.summarize.digest.pyramid import entity_pyramid
from vidgist.stages.summarize.digest.record import Citation, CitedPoint, JointSummary
from vidgist.stages.summarize.digest.repeats import Echoes
from vidgist.stages.summarize.digest.topics import shared_topics
from vidgist.stages.summarize.digest.writing import Writer, Written
from vidgist.stages.summarize.passages import LONGEST, read_passages
from vidgist.stages.summarize.search import Found, find
from vidgist.stages.summarize.search.meaning import load_encoder

NOT_COVERED = "The recordings do not cover this question."

MOST_WORDS, MOST_POINTS = 20_000, 400

_OVERVIEW_WORDS = 100
_ANSWER_WORDS = 120
_SEARCH_WORDS = 900
_READ_PER_WORD, _LEAST_READ = 3, 600
"""How much a writer is given to read."""


def check_length(words: int | None, points: int | None) -> None:
    if (words or 0) > MOST_WORDS or (points or 0) > MOST_POINTS:
        raise SettingsError(f"A digest has at most {MOST_WORDS:,} words and {MOST_POINTS} points.")


def summarize_jointly(
    transcripts: Sequence[Transcript],
    *,
    words: int | None = None,
    points: int | None = None,
    query: str | None = None,
    writer: Writer | None = None,
    device: str = "auto",
) -> JointSummary:
    """Summarize the transcripts as a whole, or answer `query` from them.

    `words` is the length of the text, and `points` the number of points.
    """
    check_length(words, points)
    recordings = [read_passages(transcript.kept) for transcript in transcripts]
    if query:
        found = find(recordings, query, words=max(_SEARCH_WORDS, 3 * (words or 0)), device=device)
        if not found.general:
            return _answer(recordings, found, query, words, points, writer, device)
    return _digest(without_credits(recordings), words, points, writer, device)


def _digest(
    recordings: Recordings,
    words: int | None,
    points: int | None,
    writer: Writer | None,
    device: str,
) -> JointSummary:
    if not any(recordings):
        return JointSummary("")
    encoder = load_encoder(device)
    pyramid = entity_pyramid([[passage.text for passage in passages] for passages in recordings])
    chooser = Chooser(recordings, pyramid, encoder)

    written: list[Written] = []
    length = words or _OVERVIEW_WORDS
    if writer and writer.reads_documents():
        written = writer.write_from_documents(recordings, chooser.rankings, length)
    elif writer:
        read = sorted(chooser.choose(max(_READ_PER_WORD * length, _LEAST_READ)))
        written = writer.write(recordings, read, length, None)

    chosen: Iterable[Place]
    if written and words and points is None:
        chosen = ()
    elif points is not None:
        chosen = islice(chooser.choose((not written and words) or points * LONGEST), points)
    else:
        chosen = chooser.choose(words or _usual_words(recordings), only_clear=not words)
    sentences, quotes = _cite(recordings, written, sorted(chosen), device)
    topics = tuple(shared_topics(pyramid, encoder))
    return JointSummary(_text(sentences or quotes), sentences, quotes, topics)


def _answer(
    recordings: Recordings,
    found: Found,
    query: str,
    words: int | None,
    points: int | None,
    writer: Writer | None,
    device: str,
) -> JointSummary:
    if not found.hits:
        return JointSummary(NOT_COVERED)
    places = [(hit.recording, hit.index) for hit in found.hits]
    written = writer.write(recordings, places, words, query) if writer else []
    if all(each.quoted for each in written):
        written = []  # `found` quotes better, having searched the whole recordings.
    hits = found.quotes(words or (points or 0) * LONGEST or _ANSWER_WORDS)
    best = sorted(hits, key=lambda hit: -hit.score)[:points]
    chosen = sorted((hit.recording, hit.index) for hit in best)
    sentences, quotes = _cite(recordings, written, chosen, device)
    passages = tuple(
        Citation(run[0].recording + 1, run[0].passage.start, run[-1].passage.end)
        for run in found.stretches()
    )
    return JointSummary(_text(sentences or quotes), sentences, quotes, passages=passages)


def _usual_words(recordings: Recordings) -> int:
    """About 130 for five clips, 800 for forty short lectures and 2,300 for a hundred long ones."""
    lengths = [sum(passage.length for passage in passages) for passages in recordings]
    return min(round(8 * len(lengths) ** 0.4 * sum(lengths) ** 0.28), 3000)


def _cite(
    recordings: Recordings, written: Sequence[Written], quoted: Sequence[Place], device: str
) -> tuple[tuple[CitedPoint, ...], tuple[CitedPoint, ...]]:
    echoes = Echoes(recordings, load_encoder(device))

    def cite(places: Iterable[Place]) -> tuple[Citation, ...]:
        """One for each recording, from the first of its places to the last."""
        spans = {n: [recordings[n][i] for _, i in run] for n, run in groupby(places, itemgetter(0))}
        return tuple(Citation(n + 1, run[0].start, run[-1].end) for n, run in spans.items())

    def quote(number: int, index: int) -> CitedPoint:
        passage = recordings[number][index]
        return CitedPoint(passage.text, cite([(number, index), *echoes.of(passage, number)]))

    shown = {place for each in written if each.quoted for place in each.sources}
    return (
        tuple(CitedPoint(each.text, cite(each.sources), each.quoted) for each in written),
        tuple(quote(*place) for place in quoted if place not in shown),
    )


def _text(points: Sequence[CitedPoint]) -> str:
    return " ".join(point.text for point in points)
