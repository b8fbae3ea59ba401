"""Reads the public corpora that the tagger learns from. All allow commercial use."""

import gzip
import html
import json
import re
from pathlib import Path
from typing import Any

from vidgist.corpora.spelling import join_clitics

_NOT_SPEECH = re.compile(r"<[a-z_ ]+>[.,?]?|\[[^\]]*\]|\{[a-z]+\}|[*`\\]")
_DETACHED_MARK = re.compile(r"\s+([.,?!;:]+|-+|—)(?=\s|$)")


def read_rows(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def cased_speech(data: Path) -> dict[str, list[list[str]]]:
    """The words of each recording with human punctuation and capitals, by corpus."""

    def texts(name: str) -> list[str]:
        return [row["text"] for row in read_rows(data / "spoken_cased" / f"{name}.jsonl.gz")]

    committees = [
        re.sub(r"(?m)^[^:\n]{1,90}: ", "", row["text"])
        for row in read_rows(data / "qmsum" / "train.jsonl.gz")
        if row["domain"] == "Committee"
    ]
    corpora = {
        "changelog": texts("changelog_podcasts"),
        # Both files transcribe the same podcasts, so each gives half.
        "podcasts": texts("rev16_podcasts_nonverbatim")[4:] + texts("rev16_podcasts_verbatim")[:4],
        "earnings": texts("earnings21")[::3],
        "committees": committees,
    }
    return {name: [_spoken_words(text) for text in found] for name, found in corpora.items()}


def punctuated_how2(data: Path) -> list[list[str]]:
    """Lower-case how-to speech with commas. The first 300 videos stay free for validation."""
    rows = read_rows(data / "how2" / "valid.jsonl.gz")[300:]
    return [_spoken_words(join_clitics(row["text"])) for row in rows]


def _spoken_words(text: str) -> list[str]:
    text = _NOT_SPEECH.sub(" ", html.unescape(text).replace("’", "'"))
    text = _DETACHED_MARK.sub(lambda found: "," if found[1][0] in "-—" else found[1], text)
    return text.replace("—", ", ").split()
