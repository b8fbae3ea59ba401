"""Finds phone, card and account numbers, written in digits or spoken."""

import re
from collections.abc import Iterator
from itertools import pairwise

from vidgist.stages.anonymize.patterns import any_case, any_of
from vidgist.stages.anonymize.record import Edit

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: str(value) for value, word in enumerate(_SMALL.split())},
    **{word: f"{value}0" for value, word in enumerate(_TENS.split(), 2)},
    **{"oh": "0", "o": "0", "hundred": "00", "thousand": "000"},
}
_REPEATS = {"double": 2, "triple": 3}
NUMBER_WORD = rf"(?:{'|'.join([*_VALUES, *_REPEATS])})\b"

_DASH = "[-‐‑–]"
_PIECE = rf"(?:\d+|\( ?\d+ ?\)|\b{NUMBER_WORD})"
_BETWEEN = rf"(?:[,.]? (?:(?:um|uh|er|dash),? )?| ?{_DASH} ?|\.|,(?=\d{{3}}\b)|(?<=\)))"
_EXTENSION = r"(?:,? ?(?:x|ext\.?|extension) ?\d{1,5})?"
_RUN = any_case(
    rf"(?<![\w$€£])(?<!\d[.,])(?P<digits>(?:\+ ?|plus )?{_PIECE}(?:{_BETWEEN}{_PIECE})*)"
    rf"{_EXTENSION}(?![\w%])"
)

_ACCOUNT = any_of("""
    (?:account|routing|policy|passport|member(?:ship)?|licen[sc]e|insurance|id|customer)
    (?:number|no), social security number,
    account, sort code, social security, my social, ssn, meeting id, iban
""")
_SECRET = any_of("cv[vc], security code, pin(?: number| code)?, passcode")
_CALL = any_of("""
    (?:call|text|ring|reach|contact|phone|whatsapp) (?:me|us|him|her|them),
    give \\w+ a (?:call|ring), (?:tele)?phone,
    (?:my|our|his|her|their|your) (?:\\w+ )?(?:number|cell|mobile), number is, tel,
    (?:cell|mobile|contact) number, dial, fax, whatsapp, hotline, toll.free, reached at,
    (?:call|calling|text)(?=\\W*$| \\w+ (?:at|on))
""")
# In order: the words that announce a number, its label, its fewest digits, how far it can follow.
_CUES = [
    (any_case(rf"\b{words}\b"), label, fewest_digits, reach)
    for words, label, fewest_digits, reach in (
        (
            r"(?:(?:card|account)\b.{0,20}\bend(?:ing|s) (?:in|with)|last four digits)",
            "[Account]",
            4,
            45,
        ),
        (rf"{_SECRET}(?: is|:|$)", "[Account]", 3, 22),
        (
            any_of("(?:credit|debit) card, card number, card is, visa, mastercard, amex"),
            "[Card]",
            12,
            60,
        ),
        (_ACCOUNT, "[Account]", 6, 40),
        (_CALL, "[Phone]", 7, 50),
    )
]
_STATED = any_case(r"(?:number|pin|code)(?: is|:)? $")
_QUANTITY = any_case(
    r"\d{1,3}(?:,\d{3})+|\d+\.\d+|\d{4}-\d\d-\d\d|\d+0 ?[-–] ?\d+00|(?:(?:19|20)\d\d\W*)+"
    r"|\d+0000|.* thousand|(?:\d\d?, )+\d\d?"
)
# Where a pattern has a group, that alone is masked.
_SHAPES = [
    (re.compile(pattern), label)
    for pattern, label in (
        (
            rf"(?<![\w$.-])(?:1[ .-])?(?:\(\d{{3}}\) ?|\d{{3}}(?:[ .]|{_DASH}))"
            rf"\d{{3}}(?:[ .]|{_DASH})\d{{4}}{_EXTENSION}\b",
            "[Phone]",
        ),
        (rf"(?<![\w$.-])[2-9]\d[1-9]{_DASH}(?!\d\d00)\d{{4}}(?![\w-])", "[Phone]"),
        (r"\b1[ -]8(?:00|88|77|66|55)-[A-Z\d]{3,7}(?:-[A-Z\d]{2,5})?\b", "[Phone]"),
        (r"(?<![\w-])\d{3}-\d{2}-\d{4}\b", "[Account]"),
        (r"(?i)\b[a-z]{2}\d{2} ?[a-z\d]{4}(?: ?\d[a-z\d]{3}){2,6}(?: ?\d{1,3})?\b", "[Account]"),
        (
            rf"(?i)\b{_ACCOUNT}(?: is|:)? ((?!is )[a-z]{{1,4}}[ -]?\d{{5}}[\w-]*)",
            "[Account]",
        ),
        (rf"(?i)\b(?:{_SECRET}|password)(?: is|:) (\w*\d\w*)", "[Account]"),
    )
]
_REGIONS = ("US", "GB", "AU", "IN")


def numbers(text: str) -> Iterator[Edit]:
    for pattern, label in _SHAPES:
        yield from (Edit(*found.span(pattern.groups), label) for found in pattern.finditer(text))
    for found in _RUN.finditer(text):
        before = text[max(found.start() - 60, 0) : found.start()]
        if kind := _classify(found["digits"].lower(), before):
            yield Edit(*found.span(), kind)


def _classify(run: str, before: str) -> str | None:
    groups = _groups(run)
    digits = "".join(groups)
    if len(digits) < 3 or before.endswith("point "):
        return None
    if _QUANTITY.fullmatch(run) and not _STATED.search(before):
        return None
    is_spoken = not re.search(r"\d", run)
    is_card_shaped = 13 <= len(digits) <= 19 and digits[0] in "23456"
    if is_card_shaped and not is_spoken and len(groups[0]) >= 4 and _passes_luhn(digits):
        return "[Card]"
    is_counting = _is_counting(groups)
    for cue, label, fewest_digits, reach in _CUES:
        # "one two three four five six seven" is a count, unless the cue stands right before it.
        if len(digits) >= fewest_digits and cue.search(before[-22 if is_counting else -reach :]):
            return label
    if is_counting or not 8 <= len(digits) <= 16 or re.search(r"\d[,.] \d", run):
        return None
    if run.startswith(("+", "plus")):
        return "[Phone]"
    if len(digits) < 10:
        return None
    is_dictated = (is_spoken or "-" in run) and sum(len(group) == 1 for group in groups) >= 6
    if is_dictated and len(set(digits)) > 3 and groups != sorted(groups, key=int):
        return "[Card]" if len(digits) > 12 else "[Phone]"
    return "[Phone]" if not is_spoken and len(groups[-1]) > 2 and _is_phone(digits) else None


def _groups(run: str) -> list[str]:
    """The digits of each piece. "forty two" is one piece."""
    groups: list[str] = []
    for previous, piece in pairwise(["", *re.findall(r"\d+|[a-z]+", run)]):
        digits = piece if piece.isdigit() else _VALUES.get(piece, "")
        if previous.endswith("ty") and len(digits) == 1 and digits != "0":
            groups[-1] = groups[-1][0] + digits
        elif digits:
            groups += [digits] * _REPEATS.get(previous, 1)
    return groups


def _is_counting(groups: list[str]) -> bool:
    """Dancers and drummers count aloud, up or down. So do the made-up numbers in examples."""
    values = [int(group[:9]) for group in groups]
    steps = sum(abs(after - before) == 1 or after == 1 for before, after in pairwise(values))
    return len(values) > 3 and steps >= 0.7 * (len(values) - 1)


def _passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + at % 2) for at, digit in enumerate(reversed(digits)))
    return sum(sum(divmod(value, 10)) for value in doubled) % 10 == 0


def _is_phone(digits: str) -> bool:
    import phonenumbers

    return any(
        phonenumbers.is_valid_number(number.number)
        for region in _REGIONS
        for number in phonenumbers.PhoneNumberMatcher(digits, region)
    )
