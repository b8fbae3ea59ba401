"""Puts training pairs through the stages that a transcript passes before it is summarized."""

import re
from collections.abc import Sequence

from vidgist.cache import code_version
from vidgist.corpora import Pair, plain
from vidgist.evaluate.sentences import split_sentences
from vidgist.stages import anonymize, punctuate, trim
from vidgist.stages.core.transcript import Summary, Transcript
from vidgist.train.examples import Example
from vidgist.train.recipe import Cleaning


def cleaning_version(cleaning: Cleaning) -> object:
    used = [stage for stage in ("punctuate", "trim", "anonymize") if getattr(cleaning, stage)]
    return cleaning, [code_version(f"stages.{name}") for name in (used and [*used, "tagging"])]


def clean(pairs: Sequence[Pair], cleaning: Cleaning, device: str) -> list[Example]:
    transcripts = [_transcript(pair.text, cleaning) for pair in pairs]
    summaries = [split_sentences(plain(pair.summary)) for pair in pairs]
    if cleaning.punctuate:
        transcripts = punctuate.punctuate(transcripts, device=device)
        marked = punctuate.punctuate(list(map(Transcript.from_texts, summaries)), device=device)
        summaries = [[sentence.text for sentence in each.sentences] for each in marked]
    if cleaning.trim:
        transcripts = trim.trim(transcripts, device=device)
    if cleaning.anonymize:
        masked = anonymize.anonymize(transcripts, device=device)
        transcripts = [each.transcript for each in masked]
        # A name left in the summary would be learned, and could be written again.
        written = [Summary("\n".join(sentences)) for sentences in summaries]
        hidden = anonymize.anonymize_summaries(written, masked, device=device)
        summaries = [split_sentences(summary.text) for summary in hidden]
    return [
        Example(_without(cleaning.remove, [each.text for each in transcript.kept]), summary, [])
        for transcript, summary in zip(transcripts, summaries, strict=True)
    ]


def _transcript(text: str, cleaning: Cleaning) -> Transcript:
    text = plain(text)
    return Transcript.from_texts(text.splitlines() if cleaning.punctuate else split_sentences(text))


def _without(patterns: Sequence[str], sentences: list[str]) -> list[str]:
    for pattern in patterns:
        cut = re.compile(pattern, re.IGNORECASE).sub
        sentences = [cut("", sentence).strip() for sentence in sentences]
    return [sentence for sentence in sentences if any(map(str.isalnum, sentence))]
