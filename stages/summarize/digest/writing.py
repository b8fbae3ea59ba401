"""Has a model write about chosen passages, and traces each sentence back to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vidgist.stages.core.transcript import Point, Sentence, Transcript, spread_words
from vidgist.stages.summarize import DEFAULT_SELECTOR, SUMMARIZERS, bertsum, seq2seq, summarize
from vidgist.stages.summarize.digest.bags import Recordings
from vidgist.stages.summarize.digest.cluster_rouge import Place
from vidgist.stages.summarize.digest.primera import fill_windows, separator_id
from vidgist.stages.summarize.faithfulness import Checker
from vidgist.stages.summarize.judge import Judge
from vidgist.stages.summarize.passages import read_passages
from vidgist.stages.summarize.wording import restates, split_prose


class Written(NamedTuple):
    text: str
    sources: Sequence[Place]
    quoted: bool


@dataclass(frozen=True, slots=True)
class Writer:
    summarizer: str
    device: str = "auto"
    checked: bool = True
    server: str | None = None
    selector: str | None = None

    def reads_documents(self) -> bool:
        """Whether it is PRIMERA or another LED, which takes all the documents at once."""
        if self.server or self.summarizer in SUMMARIZERS or bertsum.kind_of(self.summarizer):
            return False
        model = self.summarizer
        return seq2seq.is_seq2seq(model) and seq2seq.load(model, self.device).is_led

    def write(
        self, recordings: Recordings, places: Sequence[Place], words: int | None, query: str | None
    ) -> list[Written]:
        (summary,) = summarize(
            [_as_one(recordings, places)],
            summarizer=self.summarizer,
            selector=self.selector or DEFAULT_SELECTOR,
            device=self.device,
            words=words,
            checked=self.checked,
            server=self.server,
            query=query,
        )
        return _traced(summary.sentences, places)

    def write_from_documents(
        self, recordings: Recordings, rankings: Sequence[Sequence[int]], words: int
    ) -> list[Written]:
        model = seq2seq.load(self.summarizer, self.device)
        windows = fill_windows(recordings, rankings, model)
        inputs = [window.ids for window in windows]
        texts = model.generate(inputs, max(words // len(windows), 1), [separator_id(model)])
        entailment = Judge(self.device).entailment if self.checked else None
        kept: list[Written] = []
        for window, text in zip(windows, texts, strict=True):
            checker = Checker(read_passages(_as_one(recordings, window.places).kept), entailment)
            supported = filter(None, map(checker.check, split_prose(text)))
            for written in _traced(supported, window.places):
                if not restates(written.text, (earlier.text for earlier in kept)):
                    kept.append(written)
        return kept


def _as_one(recordings: Recordings, places: Sequence[Place]) -> Transcript:
    """The passages as one recording, in which a time is the number of a passage."""
    passages = (recordings[number][index] for number, index in places)
    return Transcript(
        tuple(
            Sentence(spread_words(passage.in_context, number, number + 0.5), passage.speaker)
            for number, passage in enumerate(passages)
        )
    )


def _traced(sentences: Iterable[Point], places: Sequence[Place]) -> list[Written]:
    """A sentence that points to no passage is left out."""
    return [
        Written(each.text, places[int(each.start) : int(each.end) + 1], each.quoted)
        for each in sentences
        if each.start is not None and each.end is not None
    ]
