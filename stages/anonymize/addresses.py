"""Finds street addresses, and email addresses and handles that are spelled out in speech."""

import re
from collections.abc import Iterator

from vidgist.stages.anonymize.numbers import NUMBER_WORD
from vidgist.stages.anonymize.passage import is_mostly_a_word
from vidgist.stages.anonymize.record import Edit

# Restored punctuation can land anywhere in a spoken address.
_GAP = r"[,.]? "
_JOINT = rf"{_GAP}(?:dot|underscore|dash|hyphen|plus){_GAP}"
_LOCAL = (
    rf"(?:\w[,.]?[ -](?=\w\b)){{0,20}}\w[\w.+-]{{0,40}}?"
    rf"(?:{_JOINT}\w+|{_GAP}(?:\d+\b|{NUMBER_WORD})){{0,6}}"
)
_PROVIDERS = r"g ?mail|yahoo|hotmail|outlook|icloud|proton(?:mail)?|aol"
_ENDING = r"com|org|net|edu|gov|io|co|uk|ca|de|fr|au|in|us|me|tv|ai|info|biz|dev|app|nz|ie|eu|ac"
_AT_DOMAIN = re.compile(
    rf"{_GAP}(?:at|at sign|at the rate(?: of)?|@){_GAP}"
    rf"(?:[\w-]+(?:{_GAP}(?!dot |at )[\w-]+){{0,2}}?(?:(?:{_JOINT}|\.)[\w-]+){{0,3}}"
    rf"(?:{_GAP}dot{_GAP}|\. ?| \. )(?:{_ENDING})|{_PROVIDERS})\b(?<!\. in)(?<!\. us)(?<!\. me)",
    re.IGNORECASE,
)
_LOCAL_BEFORE = re.compile(rf"(?<![\w.'’]){_LOCAL}$", re.IGNORECASE)
_MAILBOX = re.compile(r"info|contact|hello|support|sales|admin|help|office|team|feedback|press")
_NOT_MAILBOX = re.compile(r"us|me|him|her|them|it|out|is|are|online|site|website|directly|or|and")
_MAIL_CUE = re.compile(r"\b(?:e-?mail\w*|mail|write|reach|contact|address|send)\b", re.IGNORECASE)

_NETWORK = (
    r"twitter|instagram|insta|tiktok|github|snapchat|telegram|discord|mastodon|venmo|bluesky|x"
)
_HANDLES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?:on|my|our) (?:{_NETWORK})(?: and \w+)?,? (?:i'm |i am |we're |it's |is )?(?:at|as) "
        rf"(?!the\b|a\b|all\b|well\b|least\b|this\b|that\b|some\b|\[)({_LOCAL})\b",
        rf"\b(?:me|us|i'm|am|is|him|her|follow|tag) at (?!the\b"
        rf"|\[)({_LOCAL}(?: \w+)??),? on (?:{_NETWORK})\b",
        rf"\b(?:my|our|his|her|their) (?:(?:{_NETWORK}) (?:handle|name)|user ?name|gamertag"
        r"|handle(?= is at)),? is,? "
        rf"(?:at |just )?({_LOCAL})\b",
    )
]

_STREET = r"street|avenue|boulevard|parkway|terrace|crescent|(?:ave|blvd|rd)\b\.?(?=,)|ave|blvd|rd"
_MAYBE_STREET = r"st|road|drive|lane|way|court|place|circle|square|close|highway|trail|plaza|row"
_NOT_STREET_NAME = (
    r"the|a|an|of|to|in|on|at|for|and|or|is|are|this|that|more|other|different|your|my|our|by|with"
    r"|miles?|minutes?|hours?|feet|foot|yards?|blocks?|inch|inches|percent|hard|way|wheel|lane"
)
_ADDRESS = re.compile(
    rf"\b(?:\d{{1,5}}[a-z]?|{NUMBER_WORD}(?:[ -]{NUMBER_WORD}){{0,4}}),? "
    rf"(?P<name>(?:(?!(?:{_NOT_STREET_NAME})\b)[\w'’-]+\.? ){{1,3}}?)"
    rf"(?:{_STREET}|(?P<maybe>{_MAYBE_STREET}))\b"
    rf"(?:\.?,? (?:apartment|apt\.?|suite|unit|flat|#) ?(?:number )?(?:\d\w*"
    rf"|(?: ?{NUMBER_WORD})+))?"
    rf"(?:\.?,? (?:[a-z]+,? ){{1,4}}(?:\d{{5}}(?:-\d{{4}})?"
    rf"|[a-z]{{1,2}}\d[a-z\d]? \d[a-z]{{2}})\b)?",
    re.IGNORECASE,
)
_ADDRESS_CUE = re.compile(
    r"\b(?:at|address\w*|live[sd]?|located|moved? to|(?:it|them) to)\b", re.IGNORECASE
)
_POST_BOX = re.compile(r"\bp\.? ?o\.? box,? \d+", re.IGNORECASE)


def addresses(text: str) -> Iterator[Edit]:
    for domain in _AT_DOMAIN.finditer(text):
        offset = max(domain.start() - 120, 0)
        if not (local := _LOCAL_BEFORE.search(text, offset, domain.start())):
            continue
        name = local[0].lower()
        # "the recipe is at example dot com" names a website, which is nobody's address.
        if not _NOT_MAILBOX.fullmatch(name) and (
            not is_mostly_a_word(name)
            or _MAILBOX.fullmatch(name)
            or re.search(_PROVIDERS, domain[0], re.IGNORECASE)
            or _MAIL_CUE.search(text, max(local.start() - 50, 0), local.start())
        ):
            yield Edit(local.start(), domain.end(), "[Email]")
    for pattern in _HANDLES:
        yield from (Edit(*found.span(1), "[Handle]") for found in pattern.finditer(text))
    for found in _ADDRESS.finditer(text):
        if (
            not found["maybe"]
            or (found["name"].istitle() and found["maybe"].istitle())
            or _ADDRESS_CUE.search(text, max(found.start() - 16, 0), found.start())
        ):
            yield Edit(*found.span(), "[Address]")
    yield from (Edit(*found.span(), "[Address]") for found in _POST_BOX.finditer(text))
