"""Scores the default summarizer against bart-large-cnn over chunks, at the references' length.

    python benchmarks/summaries.py DATA/gum/train.jsonl.gz DATA/gum/test.jsonl.gz --out FOLDER
    python benchmarks/summaries.py DATA/qmsum/test.jsonl.gz --out FOLDER

Predictions are kept in FOLDER as they are made, so a run that is stopped goes on where it was.
Empty that folder after a change to a summarizer.
"""

import argparse
import json
import re
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from summaries_bart import Bart

from vidgist import Settings
from vidgist.corpora import Pair, read_corpus
from vidgist.evaluate.scores import Scores, score
from vidgist.evaluate.summarizing import summarize_texts
from vidgist.stages.summarize import DEFAULT_SUMMARIZER

System = Callable[[Sequence[str], int], list[str]]
"""Takes texts, and the number of words that their summaries should have."""

BART = "bart-large-cnn"
METRICS = {
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "content_f1": "Content-F1",
}
_GROUP_WORDS = 8000


def wanted_words(pair: Pair) -> int:
    """To the nearest ten, so that texts can share a batch."""
    return max(round(len(pair.summary.split()), -1), 10)


def ours(summarizer: str) -> System:
    settings = Settings(summarizer=summarizer, anonymize=False, cache=False)

    def run(texts: Sequence[str], words: int) -> list[str]:
        results = summarize_texts(texts, [words] * len(texts), settings)
        return [result.summary.text if result.summary else "" for result in results]

    return run


def groups(pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    for words in dict.fromkeys(map(wanted_words, pairs)):
        group: list[Pair] = []
        for pair in pairs:
            if wanted_words(pair) == words:
                if sum(len(each.text.split()) for each in group) >= _GROUP_WORDS:
                    yield group
                    group = []
                group.append(pair)
        yield group


def predict(system: System, pairs: Sequence[Pair], file: Path) -> list[tuple[str, float]]:
    """Each pair's prediction, and the processor seconds that it took."""
    lines = file.read_text("utf-8").splitlines() if file.exists() else []
    rows = {row["id"]: row for row in map(json.loads, lines)}
    for group in groups([pair for pair in pairs if pair.id not in rows]):
        start = time.process_time()
        predictions = system([pair.text for pair in group], wanted_words(group[0]))
        seconds = (time.process_time() - start) / len(group)
        with file.open("a", encoding="utf-8") as out:
            for pair, prediction in zip(group, predictions, strict=True):
                row = {"id": pair.id, "prediction": prediction, "summary": pair.summary}
                rows[pair.id] = {**row, "seconds": round(seconds, 2)}
                out.write(json.dumps(rows[pair.id]) + "\n")
    return [(rows[pair.id]["prediction"], rows[pair.id]["seconds"]) for pair in pairs]


def table(pairs: Sequence[Pair], made: dict[str, list[tuple[str, float]]]) -> str:
    """The first system is the one that the others are subtracted from."""
    references = [pair.summary for pair in pairs]
    texts = {name: [text for text, _ in rows] for name, rows in made.items()}
    first, own = next(iter(texts.items()))
    # Half the list away, since neighbouring rows are often parts of one series of meetings.
    shuffled = f"{first}, shuffled between recordings"
    texts[shuffled] = own[len(own) // 2 :] + own[: len(own) // 2]
    scores = {name: score(predictions, references) for name, predictions in texts.items()}
    lines = [
        f"{len(pairs)} recordings; references of {mean_words(references):.0f} words\n",
        f"| System | Words | CPU seconds each | {' | '.join(METRICS.values())} |",
        "|---" * (3 + len(METRICS)) + "|",
    ]
    for name, predictions in texts.items():
        seconds = f"{sum(s for _, s in made[name]) / len(pairs):.0f}" if name in made else ""
        lines.append(f"| {name} | {mean_words(predictions):.0f} | {seconds} |{cells(scores[name])}")
    for name in islice(texts, 1, None):
        margin = scores[first].minus(scores[name])
        margins = "".join(f" {margin[metric]:+.1f} |" for metric in METRICS)
        lines.append(f"| Margin over {name} | | |{margins}")
    return "\n".join(lines)


def cells(scores: Scores) -> str:
    return "".join(f" {scores.values[metric]:.1f} |" for metric in METRICS)


def mean_words(texts: Sequence[str]) -> float:
    return sum(len(text.split()) for text in texts) / len(texts)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, help="corpus files, scored as one set")
    parser.add_argument("--out", type=Path, required=True, help="the folder for predictions")
    parser.add_argument("--limit", type=int, help="score this many rows, evenly spaced")
    parser.add_argument("--systems", nargs="+", default=[DEFAULT_SUMMARIZER, BART])
    arguments = parser.parse_args()
    rows = (row for file in arguments.files for row in read_corpus(file, summary_column="summary"))
    pairs = [row for row in rows if isinstance(row, Pair)]
    count = min(arguments.limit or len(pairs), len(pairs))
    pairs = [pairs[place * len(pairs) // count] for place in range(count)]
    arguments.out.mkdir(parents=True, exist_ok=True)
    made = {}
    for name in arguments.systems:
        system = Bart(arguments.out / "bart-int8").summarize if name == BART else ours(name)
        file = arguments.out / (re.sub(r"[^\w.-]", "_", name) + ".jsonl")
        made[name] = predict(system, pairs, file)
    print(table(pairs, made))


if __name__ == "__main__":
    main()
