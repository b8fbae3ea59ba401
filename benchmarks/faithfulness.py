"""Prints written sentences beside the transcript around their times, for someone to judge.

    python benchmarks/faithfulness.py FILE... [--summarizer NAME] [--sentences 100]

It also counts what the check did with each sentence that it was given.
"""

import argparse
import random
from collections import Counter
from itertools import chain, islice, zip_longest
from unittest.mock import patch

import vidgist
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.terms import terms

CONTEXT_SECONDS = 20


def counting(verdicts):
    check = Checker.check

    def counted(self, sentence, **options):
        point = check(self, sentence, **options)
        verdicts["refused" if not point else "kept" if point.text == sentence else "cut back"] += 1
        return point

    return patch.object(Checker, "check", counted)


def shown(summary):
    in_chapters = chain.from_iterable(chapter.sentences for chapter in summary.chapters)
    lists = summary.points, summary.steps, summary.decisions, summary.actions
    return list(chain(summary.sentences, *lists, in_chapters))


def said_around(point, result):
    if point.start is None:
        wanted, sentences = set(terms(point.text)), result.sentences
        nearest = max(
            range(len(sentences)), key=lambda i: len(wanted & {*terms(sentences[i].text)})
        )
        return " ".join(s.text for s in sentences[max(nearest - 3, 0) : nearest + 4])
    first, last = point.start - CONTEXT_SECONDS, point.end + CONTEXT_SECONDS
    return " ".join(s.text for s in result.sentences if s.end > first and s.start < last)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="+")
    parser.add_argument("--summarizer")
    parser.add_argument("--sentences", type=int, default=100)
    arguments = parser.parse_args()
    settings = vidgist.Settings(summarizer=arguments.summarizer, cache=False)
    verdicts, chance, total, written = Counter(), random.Random(0), 0, []
    for file in arguments.files:
        with counting(verdicts):
            result = vidgist.summarize(file, settings)
        points = shown(result.summary)
        own = [(result, point) for point in dict.fromkeys(points) if not point.quoted]
        total += len(set(points))
        written.append(chance.sample(own, len(own)))
    # The recordings take turns, so that the long ones do not fill the sample.
    sample = filter(None, chain.from_iterable(zip_longest(*written)))
    by_recording = sorted(islice(sample, arguments.sentences), key=lambda pair: pair[0].id)
    for number, (result, point) in enumerate(by_recording, 1):
        print(f"{number}. [{result.id}] {point.text}\n   > {said_around(point, result)}\n")
    print(f"Of {total} sentences shown, {sum(map(len, written))} are written and the rest quoted.")
    print(f"The check: {', '.join(f'{count} {name}' for name, count in verdicts.items())}.")


if __name__ == "__main__":
    main()
