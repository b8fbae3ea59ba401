"""Scores each passage by the words and the meaning of the talk around it.

An answer seldom repeats the question's words, but it is said close to a sentence that does.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vidgist.stages.summarize.clarity import clarity
from vidgist.stages.summarize.passages import Passage
from vidgist.stages.summarize.search.coverage import is_covered
from vidgist.stages.summarize.search.found import Found, Hit
from vidgist.stages.summarize.search.index import Index, Scores
from vidgist.stages.summarize.search.meaning import Encoder, Vectors, load_encoder
from vidgist.stages.summarize.search.question import Question, read_question
from vidgist.stages.summarize.selection import rank

Numbers = NDArray[np.int64]
"""Of passages in an index."""

_SHORTEST_REACH, _LONGEST_REACH = 15, 200
_WORDS_SHARE = 0.4
"""What matching words count for in a score. Meaning is the rest."""
_SPEAKER_BONUS = 0.25
_MOST_BLOCKS = 1000
"""About seven hours of speech. Past that, matching words choose the blocks for the encoder."""
_FEWEST_CONSIDERED = 12
_WORDS_CONSIDERED = 600
"""A small budget is filled from this many words, so that it does not decide what is covered."""


def find(
    recordings: Sequence[Sequence[Passage]], query: str, *, words: int = 600, device: str = "auto"
) -> Found:
    """The passages that bear on `query`: at least one, and otherwise at most `words` words.

    There are none if the recordings do not cover it.
    """
    question = read_question(query, {p.speaker for r in recordings for p in r if p.speaker})
    if not any(recordings):
        return Found()
    index = Index(recordings)
    if not question.words:
        return _overall(index, question, words)

    encoder = load_encoder(device)
    wanted = encoder.embed([query, " ".join(question.words.values())]).sum(0)
    wanted /= np.linalg.norm(wanted)
    # A meeting stays on a subject for minutes, a how-to for a sentence or two; and decisions or
    # mistakes as such come singly.
    reach = index.lengths.sum() / len(recordings) / 20 if question.subject else 0
    reach = min(max(reach, _SHORTEST_REACH), _LONGEST_REACH)
    by_words = _match_words(index, question, reach)
    similarity, compared = _match_meaning(index, encoder, wanted, by_words)
    by_meaning = index.mean_around(np.exp(_standard(similarity) / 2), reach)
    scores = _WORDS_SHARE * _standard(by_words) + (1 - _WORDS_SHARE) * _standard(by_meaning)
    if question.speakers:
        scores += _SPEAKER_BONUS * _standard(index.mean_around(_spoken_by(index, question), reach))

    # What is no closer to the question than the average passage does not bear on it.
    order = np.argsort(-scores, kind="stable")[: max(np.sum(scores > 0), _FEWEST_CONSIDERED)]
    considered = _within(index, order, max(words, _WORDS_CONSIDERED))
    alone = np.zeros(len(scores))
    alone[considered] = encoder.embed([index.passages[n].text for n in considered]) @ wanted
    if not is_covered(question, index, encoder, max(similarity.max(), alone.max()), compared):
        return Found()
    as_answer = _as_answer(index, question, alone, similarity, considered)
    best = considered[np.argmax(as_answer[considered])]
    order = np.array([best, *(n for n in considered if n != best and scores[n] > 0)])
    return _found(index, _within(index, order, words), as_answer)


def _overall(index: Index, question: Question, words: int) -> Found:
    """What stands for the whole, or for all that one speaker says."""
    scores = np.array([candidate.score for candidate in rank(index.passages)])
    order = np.argsort(-scores, kind="stable")
    if question.speakers:
        order = order[_spoken_by(index, question)[order] > 0]
    return _found(index, _within(index, order, words), scores, general=not question.speakers)


def _match_words(index: Index, question: Question, reach: float) -> Scores:
    """BM25 over a window whose edges fade."""
    scores = np.zeros(len(index.passages))
    for term in question.words:
        nearby = index.around(index.counts(term), reach)
        weight = index.specificity(term) * (1 if term in question.subject else 0.5)
        scores += weight * nearby / (nearby + 2)
    return scores


def _match_meaning(
    index: Index, encoder: Encoder, wanted: Vectors, by_words: Scores
) -> tuple[Scores, int]:
    """The similarity of each passage's block, and how many blocks were compared."""
    texts = index.block_texts()
    promise = np.bincount(index.blocks, by_words) / np.bincount(index.blocks)
    # Where no word matches, the blocks are taken from all over.
    scattered = np.random.default_rng(0).permutation(len(texts))
    chosen = np.lexsort((scattered, -promise))[:_MOST_BLOCKS]
    similarity = encoder.embed([texts[block] for block in chosen]) @ wanted
    of_block = np.full(len(texts), np.median(similarity), np.float64)
    of_block[chosen] = similarity
    return of_block[index.blocks], len(chosen)


def _as_answer(
    index: Index, question: Question, alone: Scores, in_block: Scores, numbers: Numbers
) -> Scores:
    """How well each of these passages would answer if it were quoted by itself."""
    has_words = np.mean([index.counts(term) > 0 for term in question.words], axis=0)
    closeness = np.maximum(alone + in_block / 2 + has_words / 5, 0)
    scores = np.zeros(len(alone))
    for number in numbers:
        passage, close = index.passages[number], closeness[number]
        if index.places[number][1] and index.passages[number - 1].text.endswith("?"):
            close = max(close, closeness[number - 1])
        is_other = question.speakers and passage.speaker not in question.speakers
        scores[number] = close**2 * (0.05 + clarity(passage)) ** 0.4 * (0.5 if is_other else 1)
    return scores


def _spoken_by(index: Index, question: Question) -> Scores:
    return np.array([passage.speaker in question.speakers for passage in index.passages], float)


def _standard(values: Scores) -> Scores:
    return (values - float(values.mean())) / (float(values.std()) + 1e-9)


def _within(index: Index, order: Numbers, words: int) -> Numbers:
    return order[: max(np.sum(np.cumsum(index.lengths[order]) <= words), 1)]


def _found(index: Index, numbers: Numbers, scores: Scores, *, general: bool = False) -> Found:
    kept: list[int] = sorted(numbers.tolist())
    hits = (Hit(index.passages[n], *index.places[n], float(scores[n])) for n in kept)
    return Found(tuple(hits), general)
