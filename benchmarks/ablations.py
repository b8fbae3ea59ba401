"""What pre-training, the order of the corpora and trimming do for a small BertSumAbs.

    python benchmarks/ablations.py DATA --out FOLDER [--only gaps order trimming]

The models stay in FOLDER, so a run that is stopped goes on where it was.
"""

import argparse
import json
import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from vidgist import Settings
from vidgist.corpora import Pair, plain, read_corpus
from vidgist.evaluate.scores import score
from vidgist.evaluate.summarizing import summarize_texts
from vidgist.train.job import run
from vidgist.train.recipe import Cleaning, Phase, Recipe, load_recipe

BATCH = 32
METRICS = {"rouge1": "ROUGE-1", "rougeL": "ROUGE-L", "content_f1": "Content-F1"}
SMALL = {"encoder_layers": 2, "frozen_layers": 1, "layers": 2, "feed_forward": 768}
UNCLEANED = Cleaning(punctuate=False, trim=False, anonymize=False)
INTRODUCTION = re.compile(
    r"\b(hi|hello|my name('s| is)|on behalf of|expert ?village)\b", re.IGNORECASE
)


@cache
def pairs_of(file):
    return [row for row in read_corpus(file) if isinstance(row, Pair)]


@dataclass(frozen=True)
class Lab:
    data: Path
    out: Path

    @property
    def test(self):
        return pairs_of(self.data / "how2/test.jsonl.gz")[::4]

    def corpus(self, name, **settings):
        files = {split: str(self.data / name / f"{split}.jsonl.gz") for split in ("train", "valid")}
        return Phase(**{"name": name, "cleaning": UNCLEANED, **files, **settings})

    def how2(self, rows, **settings):
        """A phase on a fixed sample of How2's training split. A larger one holds the smaller."""
        file = self.out / f"how2-{rows}.jsonl"
        if not file.exists():
            pairs = pairs_of(self.data / "how2/train.jsonl.gz")
            sample = random.Random(0).sample(pairs, len(pairs))[:rows]
            lines = (json.dumps({"id": p.id, "text": p.text, "summary": p.summary}) for p in sample)
            file.write_text("\n".join(lines), "utf-8")
        test = str(self.data / "how2/test.jsonl.gz")
        return self.corpus("how2", train=str(file), test=test, **settings)

    def train(self, name, phases, start_from=None, **training):
        """The shipped recipe with a smaller model, and with plain beam search."""
        folder = self.out / name
        table = load_recipe("bertsum-abs", self.data).model_dump(exclude_unset=True)
        table["model"] |= {**SMALL, "vocabulary": 4096}
        table["decoding"] |= {"samples": 0, "min_tokens": 12}
        table["training"] |= {"batch": BATCH, "micro_batch": 16, "validation_rows": 100}
        table["training"] |= {"validate_every": 1000, "save_every": 100, **training}
        table["training"]["encoder"]["warmup"] = table["training"]["head"]["warmup"] = 10
        recipe = Recipe.model_validate({**table, "phases": phases, "start_from": start_from})
        if not (folder / "report.json").exists():
            run(recipe, folder, None, "cpu", lambda line: None)
        return str(folder)

    def predict(self, model, trim=False):
        settings = Settings(summarizer=model, trim=trim, anonymize=False, check=False)
        texts = [plain(pair.text) for pair in self.test]
        results = summarize_texts(texts, [None] * len(texts), settings)
        return [result.summary.text if result.summary else "" for result in results]

    def show(self, predictions):
        """Each system after the first also gets its lead over the first."""
        references = [pair.summary for pair in self.test]
        scores = {name: score(texts, references) for name, texts in predictions.items()}
        print(
            f"\n| | {' | '.join(METRICS.values())} | Holds an introduction |\n" + "|---" * 5 + "|"
        )
        first, *others = scores
        for name, own in scores.items():
            cells = " | ".join(f"{own.values[metric]:.1f}" for metric in METRICS)
            introductions = sum(bool(INTRODUCTION.search(text)) for text in predictions[name])
            print(f"| {name} | {cells} | {introductions / len(references):.1%} |")
        for name in others:
            lead = scores[name].minus(scores[first])
            cells = " | ".join(f"{lead[metric]:+.1f}" for metric in METRICS)
            print(f"| {name}, minus {first} | {cells} | |", flush=True)


def gaps(lab):
    unlabelled = lab.how2(20_000, objective="gap-sentences", steps=600)
    pretrained = lab.train("pretrained", [unlabelled])
    for rows, steps in ((100, 60), (1000, 160)):
        phases, choosing = [lab.how2(rows, steps=steps)], {"keep": "best", "validate_every": 20}
        models = {
            f"{rows} pairs": lab.train(f"plain-{rows}", phases, **choosing),
            "Pre-trained": lab.train(f"pretrained-{rows}", phases, pretrained, **choosing),
        }
        lab.show({name: lab.predict(model) for name, model in models.items()})


def order(lab):
    """Every run has 450 steps, in which the two small corpora are read about once."""
    phases = [
        lab.corpus("cnndm", steps=36),
        lab.corpus("wikihow", steps=42),
        lab.how2(20_000, steps=372),
    ]
    models = {
        "Ordered": lab.train("ordered", phases),
        "Shuffled": lab.train("shuffled", phases, order="shuffled"),
        "How2 only": lab.train("how2-only", [lab.how2(20_000, steps=450)]),
    }
    lab.show({name: lab.predict(model) for name, model in models.items()})


def trimming(lab):
    predictions = {}
    for name, trim in (("Untrimmed", False), ("Trimmed", True)):
        phase = lab.how2(3000, steps=300, cleaning=UNCLEANED.model_copy(update={"trim": trim}))
        predictions[name] = lab.predict(lab.train(name.lower(), [phase]), trim)
    lab.show(predictions)
    extracts = {"bertsum-ext, untrimmed": False, "bertsum-ext, trimmed": True}
    lab.show({name: lab.predict("bertsum-ext", trim) for name, trim in extracts.items()})


def main():
    studies = {study.__name__: study for study in (gaps, order, trimming)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=studies, default=list(studies))
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in arguments.only:
        studies[name](Lab(arguments.data.resolve(), arguments.out.resolve()))


if __name__ == "__main__":
    main()
