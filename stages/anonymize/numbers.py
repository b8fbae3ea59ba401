"""Finds phone, card and account numbers, written in digits or spoken digit by digit."""

import re
from collections.abc import Iterator
from itertools import pairwise

from vidgist.stages.anonymize.record import Edit

_VALUES = {
    word: str(value)
    for words, values in (
        ("zero one two three four five six seven eight nine ten", range(11)),
        (
            "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
            range(11, 20),
        ),
        ("twenty thirty forty fifty sixty seventy eighty ninety", range(20, 100, 10)),
        ("oh o hundred thousand", ("0", "0", "00", "000")),
    )
    for word, value in zip(words.split(), values, strict=True)
}
_REPEATS = {"double": 2, "triple": 3}
NUMBER_WORD = rf"(?:{'|'.join(sorted([*_VALUES, *_REPEATS], key=len, reverse=True))})\b"
_PIECE = rf"(?:\d+|\(\s?\d+\s?\)|\b{NUMBER_WORD})"
_RUN = re.compile(
    rf"(?<![\w$€£.,])(?:\+ ?|plus )?{_PIECE}(?:(?:[,.]? | ?[-–] ?|\.|(?<=\))"
    rf"| dash ){_PIECE})*(?![\w%])",
    re.IGNORECASE,
)
_CUES = [
    (re.compile(rf"\b(?:{words})\b", re.IGNORECASE), label, fewest_digits)
    for words, label, fewest_digits in (
        (
            r"(?:card|account)\b.{0,20}\b(?:ending|ends) (?:in|with)|last four digits",
            "[Account]",
            4,
        ),
        (r"cv[vc]|security code|pin(?: number| code)? is|passcode", "[Account]", 3),
        (r"(?:credit|debit) card|card number|card is|visa|mastercard|amex", "[Card]", 12),
        (
            r"(?:account|routing|policy|passport|member(?:ship)?|licen[sc]e|insurance|id|customer)"
            r" (?:number|no)|account is|sort code|social security|ssn|meeting id",
            "[Account]",
            6,
        ),
        (
            r"call(?:ing)?(?! (?:it|this|them|these|that))|(?:tele)?phone|tel|cell|mobile|text"
            r"|dial|ring|fax|whatsapp|hotline"
            r"|reach(?:ed)?|contact|(?:my|our|his|her|their|the) number",
            "[Phone]",
            7,
        ),
    )
]
_CUE_REACH = 60
_SHAPES = [
    (re.compile(pattern), label)
    for pattern, label in (
        (r"(?<![\w$.-])(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}\b", "[Phone]"),
        (
            r"\b(?:1[ -])?8(?:00|88|77|66|55)-[A-Z\d]{3,7}(?:-[A-Z\d]{2,5})?\b(?<![- "
            r"]\d{3})(?<!00-\d{4})",
            "[Phone]",
        ),
        (r"(?<![\w-])\d{3}-\d{2}-\d{4}\b", "[Account]"),
        (r"(?i)\b[a-z]{2}\d{2} ?[a-z\d]{4}(?: ?\d{4}){2,6}(?: ?\d{1,3})?\b", "[Account]"),
    )
]
_NOT_A_CODE = re.compile(
    r"\d{1,3}(?:,\d{3})+|\d+\.\d+|\d{4}-\d\d-\d\d|\d+0 ?[-–] ?\d+00|(?:(?:19|20)\d\d\W*)+"
)
_REGIONS = ("US", "GB", "AU", "IN")


def numbers(text: str) -> Iterator[Edit]:
    for pattern, label in _SHAPES:
        yield from (Edit(*found.span(), label) for found in pattern.finditer(text))
    for found in _RUN.finditer(text):
        before = text[max(found.start() - _CUE_REACH, 0) : found.start()]
        if kind := _classify(found[0].lower(), before):
            yield Edit(*found.span(), kind)


def _classify(run: str, before: str) -> str | None:
    groups = _groups(run)
    digits = "".join(groups)
    if len(digits) < 3 or _NOT_A_CODE.fullmatch(run):
        return None
    is_spoken = not re.search(r"\d", run)
    is_card_shaped = 13 <= len(digits) <= 19 and digits[0] in "23456"
    if is_card_shaped and not is_spoken and len(groups[0]) >= 4 and _passes_luhn(digits):
        return "[Card]"
    is_counting = _is_counting(groups)
    for cue, label, fewest_digits in _CUES:
        # "one two three four five six seven" is a count, unless the cue stands right before it.
        if len(digits) >= fewest_digits and cue.search(before[-22:] if is_counting else before):
            return label
    if is_counting or not 8 <= len(digits) <= 16 or re.search(r"\d, \d|\d\. \d", run):
        return None
    if run.startswith(("+", "plus")):
        return "[Phone]"
    if is_spoken and len(groups) >= 9 and len(digits) == len(groups) and len(set(digits)) > 3:
        return "[Card]" if len(digits) > 12 else "[Phone]"
    looks_dialled = not is_spoken and len(digits) >= 10 and not digits.endswith("0000")
    return "[Phone]" if looks_dialled and max(map(len, groups)) > 3 and _is_phone(digits) else None


def _groups(run: str) -> list[str]:
    groups: list[str] = []
    repeat = 1
    for piece in re.findall(r"\d+|[a-z]+", run):
        if piece.isdigit() or piece in _VALUES:
            groups += [_VALUES.get(piece, piece)] * repeat
        repeat = _REPEATS.get(piece, 1)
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
