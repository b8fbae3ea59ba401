"""Marks greetings, self-introductions, sponsor reads, calls to subscribe and sign-offs."""

from collections.abc import Sequence

from vidgist.stages.core.transcript import Transcript


def trim(transcripts: Sequence[Transcript], *, device: str = "auto") -> list[Transcript]:
    """The transcripts, which must be punctuated, with `removed` set on what has no subject."""
    from vidgist.stages.tagging.tagger import with_tags
    from vidgist.stages.trim.passages import mark_passages

    return [mark_passages(*tagged) for tagged in with_tags(transcripts, device)]
