"""Scores punctuation, anonymization and trimming, each beside a peer.

    python benchmarks/cleaning.py DATA [--spacy en_core_web_sm] [--bert] [--only names ...]

DATA holds iwslt_punct, labelled, ner, how2, and the corpora that the tagger was trained on.
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

from cleaning_systems import Bert, Spacy, Vidgist

from vidgist.corpora.spelling import join_clitics
from vidgist.train.tagger import corpora
from vidgist.train.tagger.names import names_by_origin
from vidgist.train.tagger.sources import HERE as TRAINING_TEXT

# None of these is in the training text.
PLANTS = [
    "I picked this trick up from {full} a few years back.",
    "{first} is going to hold the other end for me.",
    "Can you pass me that one, {first}?",
    "Last time {first} tried it without warming up.",
    "A customer called {full} asked me about this.",
    "That's the way {first} likes to do it.",
    "You can see {first}'s left hand stays low.",
    "I owe this whole idea to {full}.",
    "Mrs. {last} used to say the same thing.",
    "When {full} started out, nobody did it like this.",
    "So I handed it to {first} and waited.",
    "{full} wrote a good book on the subject.",
    "Both {first} and I prefer the smaller one.",
    "There's a version by {full} that skips this step.",
    "Now {first} will show you the same thing from the side.",
    "I was talking with {first} about that this morning.",
]


def punctuation(system, path, limit=None):
    """Micro-F1 over the three marks, and F1 of sentence ends."""
    words, gold = [], []
    for line in path.read_text("utf-8", errors="replace").splitlines()[:limit]:
        token, _, label = line.partition("\t")
        if words and re.fullmatch(r"n't|'(?:s|m|re|ve|ll|d)", token):
            words[-1], gold[-1] = words[-1] + token, label
        elif token.strip():
            words.append(token)
            gold.append(label)
    pairs = list(zip(gold, system.marks(words), strict=True))
    ends = [tuple("O" if label in ("O", "COMMA") else "END" for label in pair) for pair in pairs]
    return {"punctuation F1": _f1(pairs), "sentence-end F1": _f1(ends)}


def _f1(pairs):
    right = sum(gold == found != "O" for gold, found in pairs)
    return 200 * right / sum((gold != "O") + (found != "O") for gold, found in pairs)


def names(system, rows, mask_everyone=False):
    """A mention counts only when every letter of it is masked."""
    counts = Counter()
    masks = system.masked([row["text"] for row in rows], mask_everyone)
    for row, masked in zip(rows, masks, strict=True):
        text = row["text"]
        in_names = {at for start, end in row["names"] for at in range(start, end)}
        for start, end in row["names"]:
            counts["names"] += 1
            counts["hidden"] += all(at in masked for at in range(start, end) if text[at].isalpha())
        for word in re.finditer(r"\S*\w\S*", text):
            if in_names.isdisjoint(range(*word.span())):
                counts["words"] += 1
                counts["lost"] += not masked.isdisjoint(range(*word.span()))
    return {
        "names masked, %": 100 * counts["hidden"] / counts["names"],
        "other words masked, in 1,000": 1000 * counts["lost"] / counts["words"],
    }


def trimming(system, rows):
    """Whatever is removed from the content counts against a system, for any reason."""
    counts = Counter()
    for row, removed in zip(rows, system.removed([row["text"] for row in rows]), strict=True):
        for word in re.finditer(r"\S*\w\S*", row["text"]):
            is_content = row["intro_end"] <= word.start() < row["outro_start"]
            counts[is_content] += 1
            counts[is_content, "removed"] += word.start() in removed
    return {
        "intro and outro words removed, %": 100 * counts[False, "removed"] / counts[False],
        "content words removed, %": 100 * counts[True, "removed"] / counts[True],
    }


def planted(data, hosts, count, seed=0):
    """Lower-case recordings without punctuation, each with four unseen people in the middle."""
    trained_on = ["how2/train", "how2/valid", "qmsum/train", "ner/wnut17_train"]
    paths = [*data.glob("spoken_cased/*.gz"), *(data / f"{name}.jsonl.gz" for name in trained_on)]
    seen = set()
    for text in [
        *(row["text"] for path in paths for row in corpora.read_rows(path)),
        *(path.read_text("utf-8") for path in TRAINING_TEXT.glob("passages/*.txt")),
    ]:
        seen.update(re.findall(r"\w+", text.lower()))
    origins = [
        unseen
        for lists in names_by_origin(held_out=True).values()
        if all(unseen := [[name for name in part if name.lower() not in seen] for part in lists])
    ]
    rng = random.Random(seed)
    long_enough = [lines for host in hosts if len(lines := host["text"].splitlines()) >= 10]
    rows = []
    for lines in rng.sample(long_enough, count // 4):
        lines = lines[:14]
        for at in sorted(rng.sample(range(2, len(lines) - 2), 4), reverse=True):
            first, last = map(rng.choice, rng.choice(origins))
            forms = {"first": first, "last": last, "full": f"{first} {last}"}
            lines.insert(at, rng.choice(PLANTS).format(**{k: f"<{v}>" for k, v in forms.items()}))
        spoken = re.sub(r'[.,?!;:"()]', " ", join_clitics(" ".join(lines)).lower())
        text, spans = "", []
        for number, piece in enumerate(re.split("[<>]", " ".join(spoken.split()))):
            if number % 2:
                spans.append((len(text), len(text) + len(piece)))
            text += piece
        rows.append({"text": text, "names": spans})
    return rows


def people_of(path, spell=str):
    return [
        {
            "text": spell(row["text"]),
            "names": [(e["start"], e["end"]) for e in row["entities"] if e["label"] == "PER"],
        }
        for row in corpora.read_rows(path)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--spacy", help="a spaCy pipeline to run as a peer")
    parser.add_argument("--bert", action="store_true", help="run dslim/bert-base-NER as a peer")
    parser.add_argument("--only", nargs="+", default=["punctuation", "names", "trimming"])
    arguments = parser.parse_args()
    data = arguments.data
    systems = [Vidgist(), *([Spacy(arguments.spacy)] if arguments.spacy else [])]
    systems += [Bert()] if arguments.bert else []

    print("| Data | Measure |", " | ".join(system.name for system in systems), "|")
    print("|---|---|" + "---:|" * len(systems))

    def report(title, needs, measure, *inputs, only=""):
        scores = [measure(system, *inputs) if hasattr(system, needs) else {} for system in systems]
        for name in (name for name in scores[0] if name.startswith(only)):
            cells = (f"{score[name]:.2f}" if score else "" for score in scores)
            print(f"| {title} | {name} |", " | ".join(cells), "|", flush=True)

    labelled = corpora.read_rows(data / "labelled" / "dev.jsonl")
    if "punctuation" in arguments.only:
        for split in ("test2011", "test2011asr"):
            report(f"IWSLT {split}", "marks", punctuation, data / "iwslt_punct" / f"{split}.tsv")
    if "names" in arguments.only:
        report("labelled", "masked", names, labelled)
        hosts = corpora.read_rows(data / "how2" / "test.jsonl.gz")
        report("1,000 planted", "masked", names, planted(data, hosts, 1000), only="names")
        for title, spell in (("wikigold", str), ("wikigold, lower case", str.lower)):
            rows = people_of(data / "ner" / "wikigold.jsonl.gz", spell)
            report(title, "masked", names, rows, True)
    if "trimming" in arguments.only:
        report("labelled", "removed", trimming, labelled)


if __name__ == "__main__":
    main()
