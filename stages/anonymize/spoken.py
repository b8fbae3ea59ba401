"""Finds email addresses and handles that are spelled out in speech."""

import re
from collections.abc import Iterator

from vidgist.stages.anonymize.numbers import NUMBER_WORD
from vidgist.stages.anonymize.passage import is_mostly_a_word
from vidgist.stages.anonymize.patterns import any_case, any_of
from vidgist.stages.anonymize.record import Edit

# Restored punctuation can land anywhere in a spoken address.
_GAP = r"[,.]? "
_JOINT = rf"{_GAP}(?:dot|underscore|dash|hyphen|plus){_GAP}"
_LOCAL = (
    rf"(?:\w[,.]?[ -](?=\w\b)){{0,20}}\w[\w.+-]{{0,40}}?"
    rf"(?:{_JOINT}\w+|{_GAP}(?:\d+\b|{NUMBER_WORD})){{0,6}}"
)
_PROVIDER = any_of("g ?mail, yahoo, hotmail, outlook, icloud, proton(?:mail)?, aol")
_ENDING = rf"(?:{_GAP}dot{_GAP}|\.)[a-z]{{2,6}}|(?:\. | \. )(?:com|org|net|edu|gov)"
_AT_DOMAIN = any_case(
    rf"(?:{_GAP}(?:at|at sign|at the rate(?: of)?){_GAP}| ?@ ?)"
    rf"(?:[\w-]+(?:{_GAP}(?!dot |at )[\w-]+){{0,2}}?(?:(?:{_JOINT}|\.)[\w-]+){{0,3}}"
    rf"(?P<ending>{_ENDING})|{_PROVIDER})\b"
)
_LOCAL_BEFORE = any_case(rf"(?<![\w.'’]){_LOCAL}$")
_WHOLE_LOCAL = any_case(
    r"\b(?:e-?mail(?: address)?(?: is|:)|mail (?:me|us) at|it['’]s|that['’]s),? (\w+ )$"
)
_MAILBOX = any_case(
    any_of("info, contact, hello, support, sales, admin, help, office, team, press")
)
_NOT_MAILBOX = any_case(
    any_of("us, me, him, her, them, it, out, is, are, online, site, website, directly, or, and")
)
_MAIL_CUE = any_case(r"\b(?:e-?mail\w*|mail|write|reach|contact|address|send)\b|\bit['’]s $")

_NETWORK = any_of("""
    twitter, instagram, insta, tiktok, github, snapchat, telegram, discord, mastodon, venmo,
    bluesky, reddit, twitch, linkedin, (?<=me on )x, (?<=us on )x
""")
_OWNER = "(?:my|our|his|her|their)"
# Each pattern's group is the handle. Where the words around it could mean something else, it must
# not be an everyday word.
_HANDLES = [
    (any_case(pattern), is_certain)
    for pattern, is_certain in (
        (
            rf"\b(?:me|us) on {_NETWORK}(?: and \w+)?,? (?:at|as) (?!the |all |any )({_LOCAL})\b",
            True,
        ),
        (
            rf"\b(?:me|us|i['’]m|am|is|him|her|follow|tag) at ({_LOCAL}(?: \w+)??),? on "
            rf"{_NETWORK}\b",
            True,
        ),
        (
            rf"\b{_OWNER} (?:{_NETWORK} (?:handle|name)|user ?name|gamertag),? is,? (?:at "
            rf"|just )?({_LOCAL})\b",
            True,
        ),
        (rf"\b{_OWNER} (?:{_NETWORK}|handle),? is,? (?:at |just )?({_LOCAL})\b", False),
        (rf"\bon {_NETWORK},? (?:i['’]m |i am |we['’]re |it['’]s )?(?:at|as) ({_LOCAL})\b", False),
        (rf"\b(?:me|us) on {_NETWORK}, (?!{_NETWORK}|facebook|youtube)({_LOCAL})[.,]", False),
    )
]


def spoken_details(text: str) -> Iterator[Edit]:
    for domain in _AT_DOMAIN.finditer(text):
        offset = max(domain.start() - 120, 0)
        if (local := _LOCAL_BEFORE.search(text, offset, domain.start())) and _is_email(
            local, domain
        ):
            whole = _WHOLE_LOCAL.search(text, offset, local.start())
            yield Edit(whole.start(1) if whole else local.start(), domain.end(), "[Email]")
    for pattern, is_certain in _HANDLES:
        for found in pattern.finditer(text):
            if is_certain or not is_mostly_a_word(found[1].lower()):
                yield Edit(*found.span(1), "[Handle]")


def _is_email(local: re.Match[str], domain: re.Match[str]) -> bool:
    """Neither "the recipe is at example dot com" nor "she worked at Yahoo" is an address."""
    name = local[0].lower()
    is_announced = bool(_MAIL_CUE.search(local.string, max(local.start() - 50, 0), local.start()))
    if domain[0][0] == "@":
        return " " in domain[0]  # Written in one piece, it is found with the other links.
    if _NOT_MAILBOX.fullmatch(name) or (not domain["ending"] and not is_announced):
        return False
    return bool(
        is_announced
        or not is_mostly_a_word(name)
        or _MAILBOX.fullmatch(name)
        or re.search(_PROVIDER, domain[0], re.IGNORECASE)
    )
