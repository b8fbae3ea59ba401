"""What became of one input, with its name and its error masked like its text."""

from dataclasses import dataclass, field, replace

from vidgist.result import Result
from vidgist.source import Names, hide, hide_phone_numbers
from vidgist.stages import ingest
from vidgist.stages.anonymize import Anonymized, mask_source
from vidgist.stages.core.errors import InputError, VidgistError
from vidgist.stages.core.transcript import Summary, Transcript
from vidgist.steps import Item


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Result
    name: str
    """The source's name, masked even where the result keeps the user's own id."""
    names: Names = field(default_factory=dict, repr=False)
    failure: type[VidgistError] | None = None


def conclude(
    item: Item,
    transcript: Transcript | None,
    summary: Summary | None,
    query: str | None,
    masked: Anonymized | None,
    in_source: Names | None,
) -> Outcome:
    """`in_source` is None when anonymization is off. Credentials are hidden even then."""
    source, known = item.source, masked.names if masked else {}

    def mask(text: str, *, by_source: bool = True) -> str:
        without_details = mask_source(text, None)
        if in_source is None:
            return without_details if "[Credentials]" in without_details else text
        names = in_source if by_source else {}
        return mask_source(hide(hide_phone_numbers(without_details), names, known), masked)

    name = mask(source.name)
    result = Result(name if source.id is None else source.id, timings=item.timings)
    if item.error or transcript is None:
        # Only a site's reply can repeat a part of the source. Our own words would be garbled.
        message = str(item.error)
        error = " ".join(mask(message, by_source=ingest.SITE_SAID in message).split())
        return Outcome(replace(result, error=error), name, failure=type(item.error or InputError()))
    transcript = replace(transcript, tags="")
    url = source.url if source.url and mask(source.url) == source.url else None
    result = replace(result, transcript=transcript, summary=summary, url=url, query=query)
    return Outcome(result, name, known)
