"""Scores the chapter boundaries that vidgist finds.

    python benchmarks/chapters.py DATA [--part tune]

Boundaries: on Crash Course lectures with the uploader's chapters hidden, beside NLTK's TextTiling
and equal spacing. Digressions: whether two to four minutes of a how-to, lecture or talk, planted in
three hours of other speech, gets a chapter of its own. All constants were chosen on `--part tune`,
which shares no lecture, recording or planted text with the default part, `test`.

DATA holds crashcourse, gum, qmsum, spoken_cased and ted.
"""

import argparse
import gzip
import json
import re
from collections import Counter
from itertools import accumulate, cycle, pairwise, product
from pathlib import Path

import numpy as np
from nltk.metrics import windowdiff
from nltk.tokenize import TextTilingTokenizer

import vidgist
from vidgist.evaluate.bootstrap import Estimate, resampled_sums
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.summarize.passages import read_passages
from vidgist.stages.summarize.terms import COMMON_WORDS
from vidgist.stages.summarize.topics import topic_starts

TOLERANCES = (10, 30)
"""Seconds by which a boundary may miss. A chapter of these lectures lasts about a minute."""
THREE_HOURS = 27_000
DIGRESSION_WORDS = (300, 450, 600)
PLACES = {"start": 0.0, "middle": 0.5, "end": 1.0}
LONG_RECORDINGS = {
    "podcasts": "spoken_cased/changelog_podcasts",
    "earnings calls": "spoken_cased/earnings21",
    "meetings": "qmsum/train",
    "lectures": "crashcourse/all",
    "talks": "ted/all",
}


def rows(data, name, part):
    """Every third row is for tuning."""
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        ordered = sorted(map(json.loads, file), key=lambda row: row["id"])
    return [row for n, row in enumerate(ordered) if (n % 3 == 0) == (part == "tune")]


def as_webvtt(lecture):
    def stamp(seconds):
        return f"{int(seconds) // 60:02}:{int(seconds) % 60:02}.000"

    cues = [*lecture["cues"], {"start": lecture["duration"]}]
    return "WEBVTT\n\n" + "".join(
        f"{stamp(cue['start'])} --> {stamp(following['start'])}\n{cue['text']}\n\n"
        for cue, following in pairwise(cues)
    )


def text_tiling(sentences, **options):
    """Each sentence is given as a paragraph, so that a boundary may fall after any of them."""
    paragraphs = [f"{sentence.text}\n\n" for sentence in sentences]
    tiles = TextTilingTokenizer(stopwords=COMMON_WORDS, **options).tokenize("".join(paragraphs))
    offsets = [0, *accumulate(map(len, paragraphs))][:-1]
    cuts = accumulate(map(len, tiles[:-1]))
    return [sentences[_nearest(offsets, cut)].start for cut in cuts]


def equal_spacing(duration, chapters):
    return [duration * n / chapters for n in range(1, chapters)]


def measures(found, true, sentences):
    """WindowDiff over sentences, with a window of half a mean chapter, and each F1."""
    starts = [sentence.start for sentence in sentences]

    def marks(times):
        firsts = {_nearest(starts, time) for time in times}
        return "".join("01"[index in firsts] for index in range(1, len(starts)))

    window = round(len(starts) / (len(true) + 1) / 2)
    f1 = [2 * _matches(found, true, miss) / (len(found) + len(true)) for miss in TOLERANCES]
    return [100 * value for value in (windowdiff(marks(true), marks(found), window), *f1)]


def _nearest(values, wanted):
    return int(np.abs(np.subtract(values, wanted)).argmin())


def _matches(found, true, tolerance):
    """Each boundary is matched at most once."""
    free, count = sorted(found), 0
    for time in sorted(true):
        if near := [each for each in free if abs(each - time) <= tolerance]:
            free.remove(near[0])
            count += 1
    return count


def boundaries(data, part):
    scores, counts = {}, Counter()
    lectures = rows(data, "crashcourse/all", part)
    settings = vidgist.Settings(summarizer="textrank")
    for lecture in lectures:
        result = vidgist.summarize(text=as_webvtt(lecture), settings=settings)
        true = [chapter["start_time"] for chapter in lecture["chapters"][1:]]
        ours = [chapter.start for chapter in result.summary.chapters[1:]]
        systems = {
            "vidgist": ours,
            "TextTiling": text_tiling(result.sentences),
            "TextTiling, tuned": text_tiling(result.sentences, w=30, k=4),
            "Equal spacing, our count": equal_spacing(lecture["duration"], len(ours) + 1),
            "Equal spacing, true count": equal_spacing(lecture["duration"], len(true) + 1),
        }
        for name, found in systems.items():
            scores.setdefault(name, []).append(measures(found, true, result.transcript.sentences))
            counts[name] += len(found) + 1

    print(f"{len(lectures)} lectures. In brackets, vidgist minus the system, with a 95% interval.")
    print("System | Chapters | WindowDiff |", " | ".join(f"F1, {t} s" for t in TOLERANCES))
    for name, values in scores.items():
        gaps = np.subtract(scores["vidgist"], values)
        resampled = resampled_sums(gaps) / len(gaps)
        cells = [
            f"{mean:.1f}" + ("" if name == "vidgist" else f" ({Estimate.of(gap, draws):+.1f})")
            for mean, gap, draws in zip(np.mean(values, 0), gaps.mean(0), resampled.T, strict=True)
        ]
        print(name, f"{counts[name] / len(lectures):.1f}", *cells, sep=" | ")


def opening(texts, words):
    """The passages in the first `words` words of the texts."""
    sentences, count = [], 0
    for text in texts:
        unlabelled = re.sub(r"(?m)^[^:\n]{1,40}: ", "", text)
        for sentence in re.split(r"(?<=[.?!])\s+|\n", unlabelled):
            if count < words:
                sentences.append(sentence)
                count += len(sentence.split())
    return read_passages(Transcript.from_texts(sentences).sentences)


def placements(data, part):
    """The kind of recording, the place, the passages, and the range of those that were planted."""
    guides = (row["text"] for row in rows(data, "gum/train", part) if row["genre"] == "whow")
    sources = {"how-to": cycle(guides)}
    for kind in ("lectures", "talks"):  # Past their first lines, which are often on no topic.
        texts = (row["text"] for row in rows(data, LONG_RECORDINGS[kind], part))
        rests = (text[3000:].partition(". ")[2] for text in texts)
        sources[kind] = cycle(text for text in rests if len(text) > 6000)
    for kind, name in LONG_RECORDINGS.items():
        texts = [row["text"] for row in rows(data, name, part)]
        for share in [texts] if part == "tune" else [texts[::2], texts[1::2]]:
            host = opening(share, THREE_HOURS)
            for source, words in product(sources, DIGRESSION_WORDS):
                if source == kind:
                    continue
                digression = opening([next(sources[source])], words)
                for place, fraction in PLACES.items():
                    at = round(fraction * len(host))
                    passages = [*host[:at], *digression, *host[at:]]
                    yield kind, place, passages, range(at, at + len(digression))


def has_own_chapter(passages, planted, starts):
    """A chapter holds two thirds of the planted words, and two thirds of its words are planted."""
    offsets = [0, *accumulate(passage.length for passage in passages)]
    first, last = offsets[planted.start], offsets[planted.stop]
    return any(
        min(end, last) - max(start, first) >= 2 / 3 * max(last - first, end - start)
        for start, end in pairwise([*(offsets[start] for start in starts), offsets[-1]])
    )


def digressions(data, part):
    found, tried, chapters = Counter(), Counter(), []
    for kind, place, passages, planted in placements(data, part):
        starts = topic_starts(passages)
        chapters.append(len(starts))
        tried.update([kind, place, "all"])
        found.update([kind, place, "all"] * has_own_chapter(passages, planted, starts))
    print(f"\nDigressions with a chapter of their own, among {np.mean(chapters):.0f} chapters")
    for name in (*LONG_RECORDINGS, *PLACES, "all"):
        print(f"{name} | {found[name]} of {tried[name]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["tune", "test"], default="test")
    arguments = parser.parse_args()
    boundaries(arguments.data, arguments.part)
    digressions(arguments.data, arguments.part)
