"""Scores --query on QMSum: what it finds beside BM25, what it refuses, and its answers.

    python benchmarks/query.py DATA [--only finding refusing answers] [--summarizer NAME]

DATA holds qmsum/test.jsonl.gz and qmsum/test_queries.jsonl.gz.
"""

import argparse
import gzip
import json
import math
import random
from collections import Counter
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from vidgist.evaluate.bootstrap import Estimate, resampled_sums
from vidgist.evaluate.scores import score
from vidgist.evaluate.sentences import split_sentences
from vidgist.stages.core.transcript import Sentence, Transcript, Word
from vidgist.stages.summarize import summarize
from vidgist.stages.summarize.answers import PASSAGE_WORDS
from vidgist.stages.summarize.passages import read_passages
from vidgist.stages.summarize.search import find
from vidgist.stages.summarize.terms import terms

SAMPLE = 100
WINDOW_WORDS = 100


class Meeting:
    """A word's time is its number, so that times tell exactly which words were found."""

    def __init__(self, row):
        self.domain, self.words, self.turn_bounds, sentences = row["domain"], [], [0], []
        for line in row["text"].split("\n"):
            speaker, _, said = line.partition(": ")
            for text in split_sentences(said):
                numbered = enumerate(text.split(), len(self.words))
                sentences.append(Sentence(tuple(Word(w, n, n + 1) for n, w in numbered), speaker))
                self.words += text.split()
            self.turn_bounds.append(len(self.words))
        self.transcript = Transcript(tuple(sentences))
        self.passages = read_passages(sentences)

    @cached_property
    def rivals(self):
        windows = [*range(0, len(self.words), WINDOW_WORDS), len(self.words)]
        return {
            "BM25 on turns": Bm25(self.words, self.turn_bounds),
            f"BM25 on windows of {WINDOW_WORDS} words": Bm25(self.words, windows),
        }

    def recall(self, is_found, turn_ranges):
        """Of the gold turns, each counting by the share of it found; and of their words."""
        spans = list(pairwise(self.turn_bounds))
        gold = {span for first, last in turn_ranges for span in spans[first : last + 1]}
        turns = [is_found[start:end] for start, end in sorted(gold) if end > start]
        return np.mean([turn.mean() for turn in turns]), np.concatenate(turns).mean()


class Bm25:
    """With stemming and stop words, k1 = 1.2 and b = 0.75."""

    def __init__(self, words, bounds):
        self.spans, self.size = list(pairwise(bounds)), len(words)
        self.bags = [Counter(terms(" ".join(words[start:end]))) for start, end in self.spans]
        lengths = np.array([bag.total() for bag in self.bags])
        self.saturation = 1.2 * (0.25 + 0.75 * lengths / lengths.mean())

    def find(self, query, words):
        scores = np.zeros(len(self.bags))
        for term in terms(query):
            counts = np.array([bag[term] for bag in self.bags])
            weight = math.log((len(counts) + 1) / (np.count_nonzero(counts) + 0.5))
            scores += weight * counts / (counts + self.saturation)
        best = [n for unit in np.argsort(-scores, stable=True) for n in range(*self.spans[unit])]
        return np.isin(np.arange(self.size), best[:words])


def mean(values):
    values = 100 * np.array(values, float)
    return Estimate.of(values.mean(), resampled_sums(values[:, None])[:, 0] / len(values))


def finding(meetings, queries, arguments):
    """BM25 gets as many words as the stretches found span, fillers included; after a refusal,
    which recalls nothing, it gets the whole budget."""
    recalls, sizes = {}, []
    for query in queries:
        meeting = meetings[query["meeting"]]
        is_found = np.zeros(len(meeting.words), bool)
        for run in find([meeting.passages], query["query"], words=arguments.words).stretches():
            is_found[run[0].passage.start : run[-1].passage.end] = True
        sizes.append(is_found.sum() or arguments.words)
        found = {"--query": is_found}
        found |= {n: rival.find(query["query"], sizes[-1]) for n, rival in meeting.rivals.items()}
        for name, words in found.items():
            recalls.setdefault(name, []).append(meeting.recall(words, query["turns"]))
    print(f"{len(queries)} queries, {np.mean(sizes):.0f} words each\n")
    print("| System | Gold turns | Gain | Their words | Gain |\n|---|---:|---|---:|---|")
    ours = np.array(recalls["--query"])
    for name, values in recalls.items():
        cells = []
        for mine, theirs in zip(ours.T, np.array(values).T, strict=True):
            gain = "" if name == "--query" else f"{mean(mine - theirs):+.1f}"
            cells += f"{mean(theirs).value:.1f}", gain
        print(f"| {name} | {' | '.join(cells)} |")


def refusing(meetings, queries, arguments):
    draw, answered, refused = random.Random(0), [], []
    for query in queries:
        own = meetings[query["meeting"]]
        other = draw.choice([each for each in meetings.values() if each.domain != own.domain])
        answered.append(bool(find([own.passages], query["query"], words=arguments.words).hits))
        refused.append(not find([other.passages], query["query"], words=arguments.words).hits)
    print(f"Answered about its own meeting: {mean(answered):.1f}%")
    print(f"Refused about another domain's: {mean(refused):.1f}%")


def answers(meetings, queries, arguments):
    sample = random.Random(0).sample(queries, SAMPLE)
    texts = [
        summarize(
            [meetings[query["meeting"]].transcript],
            summarizer=arguments.summarizer,
            query=query["query"],
        )[0].text
        for query in sample
    ]
    scores = score(texts, [query["summary"] for query in sample])
    for metric in ("rouge1", "rouge2", "rougeL"):
        print(f"{arguments.summarizer} {metric}: {scores[metric]:.1f}")


def read_rows(path):
    with gzip.open(path) as lines:
        return list(map(json.loads, lines))


def main():
    parts = {part.__name__: part for part in (finding, refusing, answers)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--summarizer", default="textrank", help="textrank quotes its answer.")
    parser.add_argument("--words", type=int, default=PASSAGE_WORDS, help="Of passages to find.")
    arguments = parser.parse_args()
    meetings = {
        row["id"]: Meeting(row) for row in read_rows(arguments.data / "qmsum/test.jsonl.gz")
    }
    queries = read_rows(arguments.data / "qmsum/test_queries.jsonl.gz")
    for name in arguments.only:
        parts[name](meetings, queries, arguments)
        print(flush=True)


if __name__ == "__main__":
    main()
