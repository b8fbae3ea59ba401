"""Restores punctuation, capitals and sentences where they are missing. No word changes place."""

from collections.abc import Sequence

from vidgist.stages.core.transcript import Transcript


def punctuate(transcripts: Sequence[Transcript], *, device: str = "auto") -> list[Transcript]:
    from vidgist.stages.punctuate.restore import needs_tags, restore
    from vidgist.stages.punctuate.tidy import tidy
    from vidgist.stages.tagging.tagger import with_tags

    tidied = list(map(tidy, transcripts))
    lacking = [place for place, each in enumerate(tidied) if needs_tags(each)]
    tagged = dict(zip(lacking, with_tags([tidied[i] for i in lacking], device), strict=True))
    return [restore(*tagged.get(place, (each, None))) for place, each in enumerate(tidied)]
