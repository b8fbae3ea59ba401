"""Restores punctuation, capitals and sentences where they are missing. No word changes place."""

from collections.abc import Sequence

from vidgist.stages.core.transcript import Transcript


def punctuate(transcripts: Sequence[Transcript], *, device: str = "auto") -> list[Transcript]:
    from vidgist.stages.punctuate.restore import restore
    from vidgist.stages.punctuate.tidy import tidy
    from vidgist.stages.tagging.tagger import with_tags

    return [restore(*tagged) for tagged in with_tags(list(map(tidy, transcripts)), device)]
