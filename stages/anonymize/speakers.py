"""Reads the name in a speaker's label."""

import re

from vidgist.stages.anonymize.passage import keys_of
from vidgist.stages.anonymize.patterns import any_of
from vidgist.stages.anonymize.people import Name
from vidgist.stages.core.spelling import TITLES

_ROLE = re.compile(
    any_of("""
    speaker, spk, unknown, unidentified, host, cohost, co, guest, interviewer, interviewee,
    narrator, moderator, presenter, panelist, participant, audience, member, student, teacher,
    instructor, professor, lecturer, doctor, patient, nurse, caller, agent, customer, client,
    operator, announcer, reporter, anchor, chair, chairman, the, man, woman, male, female, boy,
    girl, child, voice, over, voiceover, all, both, everyone, crowd, question, answer, me, you,
    them, other, user, project, manager, marketing, industrial, designer, interface, grad, phd,
    postdoc, undergrad, judge, witness, team, room, conference, meeting, office, iphone, ipad,
    phone, laptop, one, two, three, four
""")
)
_FIRM = re.compile(
    any_of("corp, inc, ltd, llc, labs?, gmbh, group, foundation, university, company")
)
# "Sam Rivera (he/him) | Tile World" and "Sam's iPhone" hold more than the name.
_SEPARATOR = re.compile(r"\s[-–—/]\s|[|(\[@,]|['’]s\b|\s(?:from|at|of)\s")
_SURNAME_FIRST = re.compile(r"^([\w'’-]+), ?([^|(\[@,]+)")


def speaker_name(label: str) -> Name:
    """The keys of the name in a label. Empty for a role such as "Speaker 2" or "Host"."""
    names = [
        name
        for part in _SEPARATOR.split(_SURNAME_FIRST.sub(r"\2 \1 ", label))
        if (name := _name(part))
    ]
    return min(names, key=lambda name: any(map(_FIRM.fullmatch, name)), default=())


def _name(part: str) -> Name:
    keys = keys_of(part)
    is_titled = any(key in ("mr", "mrs", "ms", "dr") for key in keys)
    name = tuple(
        key for key in keys if key not in TITLES and (is_titled or not _ROLE.fullmatch(key))
    )
    return name if any(len(key) > 1 for key in name) else ()
