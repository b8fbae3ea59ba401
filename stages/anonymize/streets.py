"""Finds street addresses."""

from collections.abc import Iterator

from vidgist.stages.anonymize.numbers import NUMBER_WORD
from vidgist.stages.anonymize.patterns import any_case, any_of
from vidgist.stages.anonymize.record import Edit

_STREET = any_of("street, avenue, boulevard, parkway, terrace, crescent, ave, blvd, rd")
_MAYBE_STREET = any_of("""
    st, road, drive, lane, way, court, place, circle, square, close, highway, trail, plaza, row,
    gardens, hill, grove, park, walk, mews, green, loop, alley
""")
_NOT_IN_NAME = any_of("""
    the, a, an, of, to, in, on, at, for, and, or, then, is, are, this, that, more, other, different,
    your, my, our, by, with, miles?, minutes?, seconds?, hours?, feet, foot, yards?, blocks?, inch,
    inches, percent, degrees?, hard, way, wheel, lane, single, wall
""")
_NUMBER = rf"(?:\d{{1,5}}[a-z]?|{NUMBER_WORD}(?:(?:[ -]|(?<=hundred) and ){NUMBER_WORD}){{0,4}})"
_NAME = rf"(?:(?!{_NOT_IN_NAME}\b)[\w'’-]+ |[nsew]\. ){{1,3}}?"
_UNIT = rf"\.?,? (?:apartment|apt\.?|suite|unit|flat|#) ?(?:number )?(?:\d\w*|(?: ?{NUMBER_WORD})+)"
_TOWN_AND_CODE = r"\.?,? (?:[a-z]+,? ){1,5}(?:\d{5}(?:-\d{4})?|[a-z]{1,2}\d[a-z\d]? \d[a-z]{2})\b"
_ADDRESS = any_case(
    rf"\b(?:number (?P<on>\d+ on) |(?P<number>{_NUMBER}),? )(?P<name>{_NAME})"
    rf"(?:{_STREET}|(?P<maybe>{_MAYBE_STREET}))\b(?:{_UNIT})?(?P<code>{_TOWN_AND_CODE})?"
)
_CUE = any_of("""
    address(?: is)?:?, liv(?:e|es|ed|ing) (?:at|on), located (?:at|on), mov(?:e|ed) to,
    (?:send|mail|ship|deliver) \\w+ to, (?:we're|we are|i'm|us|me|shop|store|office|studio|here) at
""")
_ANNOUNCED = any_case(rf"\b{_CUE},? $")
_OTHER_FORMS = any_case(
    rf"\b(?:p\.? ?o\.? box,? \d+|(?<=address is )\d{{1,5}} [\w'’-]+(?:{_UNIT})?{_TOWN_AND_CODE})"
)


def street_addresses(text: str) -> Iterator[Edit]:
    for found in _ADDRESS.finditer(text):
        # "one narrow street" and "a 20 mile drive" need more than their shape.
        is_plain = not found["maybe"] and (found["number"] or "").lower() not in ("one", "two")
        is_titled = found["name"].istitle() and (found["maybe"] or "Street").istitle()
        is_announced = _ANNOUNCED.search(text, max(found.start() - 30, 0), found.start())
        if is_plain or is_titled or is_announced or found["code"]:
            yield Edit(*found.span(), "[Address]")
    yield from (Edit(*found.span(), "[Address]") for found in _OTHER_FORMS.finditer(text))
