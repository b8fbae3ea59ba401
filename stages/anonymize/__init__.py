"""Replaces people with labels such as [Person 1], and contact details with [Email] and the like."""

from collections.abc import Sequence

from vidgist.stages.anonymize.links import mask_source
from vidgist.stages.anonymize.record import Anonymized, AnonymizeOptions
from vidgist.stages.core.transcript import Summary, Transcript

__all__ = ["AnonymizeOptions", "Anonymized", "anonymize", "anonymize_summaries", "mask_source"]


def anonymize(
    transcripts: Sequence[Transcript],
    options: AnonymizeOptions | None = None,
    *,
    device: str = "auto",
) -> list[Anonymized]:
    """Mask every field: words, trimmed passages, speakers, title, chapters and warnings."""
    from vidgist.stages.anonymize.fields import mask_transcripts

    return mask_transcripts(transcripts, options or AnonymizeOptions(), device)


def anonymize_summaries(
    summaries: Sequence[Summary], anonymized: Sequence[Anonymized], *, device: str = "auto"
) -> list[Summary]:
    """Mask the names that a generative model brought back or made up."""
    from vidgist.stages.anonymize.fields import mask_summaries

    return mask_summaries(summaries, anonymized, device)
