"""Small made-up inputs for tests of the whole pipeline."""

import json
from pathlib import Path

import vidgist

DEMO_VIDEO = Path(__file__).parents[1] / "demo" / "how-to.mp4"
QUICK = vidgist.Settings(summarizer="textrank", asr_model="tiny")

BREAD = (
    "Hi everyone, welcome back to the channel. "
    "Good bread starts with flour, water, salt and a little yeast. "
    "Mix the flour and the water first, and let the dough rest for half an hour. "
    "My neighbor Daniel Okafor folds the dough four times, which makes it strong. "
    "The dough then rises in the fridge overnight, where it gains its flavor. "
    "Heat the oven and the pot together until both are very hot. "
    "Bake the bread for forty minutes and let it cool before you cut it. "
    "Thanks for watching, and see you next time."
)


def note(number):
    return f"Shelf number {number} holds the jars that we filled with plums last summer."


def as_srt(*lines):
    return "".join(
        f"{n}\n00:00:{4 * n:02},000 --> 00:00:{4 * n + 3:02},000\n{line}\n\n"
        for n, line in enumerate(lines, 1)
    )


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def as_jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def lines_of(out):
    return [json.loads(line) for line in (out / "results.jsonl").read_bytes().splitlines()]


def text_of(line):
    return " ".join(sentence["text"] for sentence in line["sentences"])


def all_written(folder):
    """The name and content of every file in a folder, hidden ones included, in lower case."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return b"\n".join(
        bytes(path.relative_to(folder)) + b"\n" + path.read_bytes() for path in files
    ).lower()
