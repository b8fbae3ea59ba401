"""Scores the digest on Multi-News, at each reference's length, beside three baselines.

    python benchmarks/digest.py DATA [--limit N] [--whole-pipeline]

DATA holds multinews/test.jsonl.gz, whose rows have `documents` and `summary`.
"""

import argparse
import gzip
import json
from itertools import islice
from pathlib import Path

import vidgist
from vidgist.evaluate.scores import score
from vidgist.evaluate.sentences import split_sentences
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.summarize.digest.joining import summarize_jointly
from vidgist.stages.summarize.terms import terms
from vidgist.stages.summarize.textrank import textrank


def first_words(text, words):
    return " ".join(text.split()[:words])


def lead_of_each(documents, words):
    return " ".join(first_words(document, words // len(documents)) for document in documents)


def lead_of_joined(documents, words):
    return first_words(" ".join(documents), words)


def by_textrank(documents, words):
    sentences = [sentence for document in documents for sentence in split_sentences(document)]
    scores = textrank([terms(sentence) for sentence in sentences])
    order = sorted(range(len(sentences)), key=scores.__getitem__, reverse=True)
    return first_words(" ".join(sentences[index] for index in order), words)


def by_digest(documents, words):
    transcripts = [Transcript.from_texts(split_sentences(document)) for document in documents]
    return summarize_jointly(transcripts, words=words).text


def by_whole_pipeline(documents, words):
    """With reading, punctuation and trimming. The references name people, so nobody is masked."""
    rows = [{"id": str(number), "text": text} for number, text in enumerate(documents)]
    return vidgist.digest(rows, vidgist.Settings(words=words, anonymize=False)).summary.text


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--limit", type=int)
    parser.add_argument("--whole-pipeline", action="store_true", help=by_whole_pipeline.__doc__)
    arguments = parser.parse_args()
    with gzip.open(arguments.data / "multinews/test.jsonl.gz") as lines:
        rows = list(map(json.loads, islice(lines, arguments.limit)))
    references = [row["summary"] for row in rows]
    systems = {
        "Digest": by_whole_pipeline if arguments.whole_pipeline else by_digest,
        "Lead of the joined text": lead_of_joined,
        "Lead of each document": lead_of_each,
        "TextRank": by_textrank,
    }
    print(f"{len(rows)} clusters\n")
    print("| System | Words | ROUGE-1 | ROUGE-2 | ROUGE-L | The digest's gain in ROUGE-1 |")
    print("|---|---:|---:|---:|---:|---|")
    ours = None
    for name, system in systems.items():
        texts = [system(row["documents"], len(row["summary"].split())) for row in rows]
        scores = score(texts, references)
        words = sum(len(text.split()) for text in texts) / len(texts)
        values = " | ".join(f"{scores.values[m]:.1f}" for m in ("rouge1", "rouge2", "rougeL"))
        gain = f"{ours.minus(scores)['rouge1']:+.1f}" if ours else ""
        print(f"| {name} | {words:.0f} | {values} | {gain} |", flush=True)
        ours = ours or scores


if __name__ == "__main__":
    main()
