"""Reads the name in a speaker's label."""

import re

from vidgist.stages.anonymize.passage import keys_of
from vidgist.stages.anonymize.people import Name
from vidgist.stages.core.spelling import TITLES

_ROLES = TITLES | set(
    re.findall(
        r"\w+",
        "speaker spk unknown unidentified host cohost co guest interviewer interviewee narrator "
        "moderator presenter panelist participant audience member student teacher instructor "
        "professor lecturer doctor patient nurse caller agent customer client operator announcer "
        "reporter anchor chair chairman the man woman male female boy girl child voice voiceover "
        "over all both everyone crowd question answer me you them other user project manager "
        "marketing industrial designer interface grad phd postdoc undergrad judge witness "
        "team room conference meeting office iphone ipad phone laptop one two three four",
    )
)
# "Sam Rivera (he/him) | Tile World" and "Sam's iPhone" both start with the name.
_AFTER_NAME = re.compile(r"\s[-–—/]\s|[|(\[@]|['’]s\b|\s(?:from|at|of)\s")


def speaker_name(label: str) -> Name:
    """The keys of the name in a label. Empty for a role such as "Speaker 2" or "Host"."""
    for part in _AFTER_NAME.split(label):
        surname, comma, given = part.partition(",")
        keys = keys_of(f"{given} {surname}" if comma and len(keys_of(surname)) == 1 else surname)
        if name := tuple(key for key in keys if key not in _ROLES and len(key) > 1):
            return name
    return ()
