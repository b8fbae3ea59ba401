"""One set of labels for the people of many videos, each of which had its own [Person 1]."""

import re
from collections.abc import Sequence
from dataclasses import replace

from vidgist.result import Result
from vidgist.run import Outcome
from vidgist.source import Names
from vidgist.stages.core.transcript import Sentence

_LABEL = re.compile(r"\[Person \d+\]")


class People:
    """Two videos share a label only for a full name that both give: one "Sam" is not another."""

    def __init__(self) -> None:
        self.names: dict[str, tuple[str, ...]] = {}
        """Every label, with the spellings that it hides as far as they are known."""
        self._by_full_name: dict[str, str] = {}
        self._unmentioned: list[tuple[str, ...]] = []

    @property
    def everyone(self) -> dict[str, tuple[str, ...]]:
        """As `names`, and after them those who are named only in trimmed passages."""
        labelled = {spelling for spellings in self.names.values() for spelling in spellings}
        others = dict.fromkeys(each for each in self._unmentioned if not labelled.issuperset(each))
        numbered = enumerate(others, len(self.names) + 1)
        return self.names | {f"[Person {number}]": spellings for number, spellings in numbered}

    def relabel(self, outcome: Outcome) -> Result:
        labels: dict[str, str] = {}

        def new_label(found: re.Match[str]) -> str:
            if found[0] not in labels:
                labels[found[0]] = self._label(outcome.names.get(found[0], ()), [*labels.values()])
            return labels[found[0]]

        def text(old: str) -> str:
            return _LABEL.sub(new_label, old)

        def sentence(old: Sentence) -> Sentence:
            speaker, words = old.speaker and text(old.speaker), old.words
            if "[Person" in old.text:
                # A label is one word after masking, and two in a stored result.
                pieces = iter(text(old.text).split(" "))
                words = tuple(
                    replace(word, text=" ".join(next(pieces) for _ in word.text.split(" ")))
                    for word in words
                )
            return replace(old, words=words, speaker=speaker)

        result, transcript = outcome.result, outcome.result.transcript
        transcript = replace(
            transcript,
            sentences=tuple(map(sentence, transcript.kept)),
            title=transcript.title and text(transcript.title),
            chapters=(),
            warnings=tuple(map(text, transcript.warnings)),
        )
        error = result.error and text(result.error)
        result = replace(result, id=text(result.id), transcript=transcript, error=error)
        self._unmentioned += (outcome.names[old] for old in outcome.names if old not in labels)
        return result

    def _label(self, spellings: Sequence[str], taken: Sequence[str]) -> str:
        fullest = max(spellings, key=lambda spelling: len(spelling.split()), default="").casefold()
        label = self._by_full_name.get(fullest)
        if label is None or label in taken:
            label = f"[Person {len(self.names) + 1}]"
        if sum(len(part.strip(".")) > 1 for part in fullest.split()) > 1:
            self._by_full_name.setdefault(fullest, label)
        self.names[label] = tuple(dict.fromkeys((*self.names.get(label, ()), *spellings)))
        return label


def label_namesakes(query: str, names: Names, said: set[str]) -> str:
    """The query with each name that several people share as the labels of all who have it.

    `said` is the transcripts' words. One of those, such as "mark", is a name only with a capital.
    """
    labels: dict[str, dict[str, None]] = {}
    for label, spellings in names.items():
        for spelling in map(str.casefold, spellings):
            for form in (spelling, *(part for part in spelling.split() if len(part) > 2)):
                labels.setdefault(form, {})[label] = None
    shared = {form for form, holders in labels.items() if len(holders) > 1}
    forms = [f for f in labels if f in query.casefold() and not shared.isdisjoint((f, *f.split()))]
    forms.sort(key=len, reverse=True)

    def labelled(found: re.Match[str]) -> str:
        meant = () if found[0].islower() and found[0] in said else labels.get(found[0].casefold())
        return " or ".join(meant or [found[0]])

    pattern = rf"(?<![\w\[@.])(?:{'|'.join(map(re.escape, forms))})(?![\w@]|\.\w)"
    return re.sub(pattern, labelled, query, flags=re.IGNORECASE) if forms else query
