"""Runs one summarizer over transcripts, loading only the models that it needs."""

from collections.abc import Sequence
from dataclasses import dataclass

from vidgist.stages.core.transcript import Point, Summary, Transcript
from vidgist.stages.summarize import bertsum, seq2seq, wording
from vidgist.stages.summarize.draft import Draft, make_draft
from vidgist.stages.summarize.faithfulness import Entailment
from vidgist.stages.summarize.passages import read_passages
from vidgist.stages.summarize.request import Writer
from vidgist.stages.summarize.rewriting import rewrite_drafts
from vidgist.stages.summarize.selection import Candidate, excerpt

_VERY_SHORT = 60
"""A transcript of no more words is its own summary."""
_SEQ2SEQ_WORDS = 650
"""How much of a recording or chapter an encoder-decoder reads. The best sentences are chosen."""
_OVERVIEW_WORDS, _CHAPTER_WORDS = 60, 35


@dataclass(frozen=True, slots=True)
class Method:
    model: str
    kind: str | None
    """As `bertsum.kind_of` says, or "textrank". None for a chat model or an encoder-decoder."""
    device: str
    points: int | None
    words: int | None
    checked: bool
    server: str | None
    selector: str
    """What scores the sentences for a chat model or an encoder-decoder."""

    def summarize(self, transcripts: Sequence[Transcript]) -> list[Summary]:
        places = [i for i, transcript in enumerate(transcripts) if self._has_work(transcript)]
        wanted = [transcripts[place] for place in places]
        made = dict(zip(places, self._summaries(wanted) if wanted else [], strict=True))
        return [made.get(i) or Summary(each.text) for i, each in enumerate(transcripts)]

    def answer(self, transcripts: Sequence[Transcript], query: str) -> list[Summary]:
        from vidgist.stages.summarize import answers, search

        words = max(answers.PASSAGE_WORDS, min(4 * (self.words or 0), 2 * answers.PASSAGE_WORDS))
        founds = [
            search.find([read_passages(transcript.kept)], query, words=words, device=self.device)
            for transcript in transcripts
        ]
        broad = [each for each, found in zip(transcripts, founds, strict=True) if found.general]
        narrow = [found for found in founds if found.hits and not found.general]
        if narrow and not self.kind and not self._is_seq2seq():
            written = answers.write_answers(
                narrow, query, self._writer(), self._entailment(), self.words, self.points
            )
        else:
            written = [answers.quote_answer(found, self.words, self.points) for found in narrow]
        summaries, replies = iter(self.summarize(broad)), iter(written)
        refusal = Summary(search.NOT_COVERED)
        return [
            next(summaries) if found.general else next(replies) if found.hits else refusal
            for found in founds
        ]

    def _has_work(self, transcript: Transcript) -> bool:
        length = len(transcript.text.split())
        is_extract = self.kind in ("ext", "matchsum") and not self.words
        if is_extract or (self.kind == "abs" and not self.checked):
            return length > 0
        is_checked = self.checked or self.kind
        shortest = min(_VERY_SHORT, self.words or _VERY_SHORT) if is_checked else 0
        return length > shortest and any(
            passage.terms for passage in read_passages(transcript.kept)
        )

    def _summaries(self, transcripts: Sequence[Transcript]) -> list[Summary]:
        if self.kind in ("ext", "matchsum"):
            return self._extracted(transcripts)
        if self.kind == "abs":
            return self._generated(transcripts)
        if self.kind == "textrank":
            drafts = (self._draft(transcript) for transcript in transcripts)
            return [draft.summary(draft.quoted_overview()) for draft in drafts]
        if self._is_seq2seq():
            return self._rewritten(transcripts)
        from vidgist.stages.summarize.writing import write

        writer = self._writer()
        return write(self._selected(transcripts), writer, self._entailment())

    def _extracted(self, transcripts: Sequence[Transcript]) -> list[Summary]:
        documents = _documents(transcripts)
        scores = bertsum.score_sentences(documents, self.model, self.device)
        chosen = bertsum.extract(documents, self.model, self.device, scores=scores)
        summaries = []
        for transcript, salience, places in zip(transcripts, scores, chosen, strict=True):
            kept = transcript.kept
            quotes = [Point(kept[i].text, kept[i].start, kept[i].end, quoted=True) for i in places]
            draft = self._draft(transcript, salience.tolist(), shown=places)
            summaries.append(draft.summary([] if self.words else quotes))
        return summaries

    def _generated(self, transcripts: Sequence[Transcript]) -> list[Summary]:
        def generate(parts: Sequence[Sequence[Candidate]]) -> list[list[str]]:
            documents = [[candidate.passage.text for candidate in part] for part in parts]
            return bertsum.generate(documents, self.model, self.device)

        drafts = [self._draft(transcript) for transcript in transcripts]
        overviews = bertsum.generate(_documents(transcripts), self.model, self.device)
        return rewrite_drafts(drafts, overviews, generate, self._entailment())

    def _rewritten(self, transcripts: Sequence[Transcript]) -> list[Summary]:
        def rewrite(
            parts: Sequence[Sequence[Candidate]], words: int = _CHAPTER_WORDS
        ) -> list[list[str]]:
            excerpts = (excerpt(part, _SEQ2SEQ_WORDS) for part in parts)
            texts = [" ".join(c.passage.text for c in chosen) for chosen in excerpts]
            written = seq2seq.rewrite(texts, self.model, self.device, words)
            return [wording.split_prose(text) for text in written]

        drafts = self._selected(transcripts)
        overviews = rewrite([draft.candidates for draft in drafts], self.words or _OVERVIEW_WORDS)
        return rewrite_drafts(drafts, overviews, rewrite, self._entailment())

    def _selected(self, transcripts: Sequence[Transcript]) -> list[Draft]:
        if self.selector == "textrank":
            return [self._draft(transcript) for transcript in transcripts]
        scores = bertsum.score_sentences(_documents(transcripts), self.selector, self.device)
        return [
            self._draft(transcript, salience.tolist())
            for transcript, salience in zip(transcripts, scores, strict=True)
        ]

    def _draft(
        self,
        transcript: Transcript,
        salience: Sequence[float] | None = None,
        *,
        shown: Sequence[int] | None = None,
    ) -> Draft:
        return make_draft(transcript, salience, points=self.points, words=self.words, shown=shown)

    def _is_seq2seq(self) -> bool:
        return not self.server and seq2seq.is_seq2seq(self.model)

    def _writer(self) -> Writer:
        if self.server:
            from vidgist.stages.summarize.server import ServerChat

            return ServerChat(self.server, self.model)
        from vidgist.stages.summarize.chat import Chat

        return Chat(self.model, self.device)

    def _entailment(self) -> Entailment | None:
        from vidgist.stages.summarize.judge import Judge

        return Judge(self.device).entailment if self.checked else None


def _documents(transcripts: Sequence[Transcript]) -> list[list[str]]:
    return [[sentence.text for sentence in transcript.kept] for transcript in transcripts]
