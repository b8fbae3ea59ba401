"""Recognizes someone who speaks, is addressed or is introduced, and so is no figure of history."""

from vidgist.stages.anonymize.mentions import Mention
from vidgist.stages.anonymize.patterns import any_case, any_of
from vidgist.stages.anonymize.people import Person

_RELATION = any_of("""
    friend, colleague, co-?worker, guest, host, assistant, model, student, boss, manager,
    neighbou?r, partner, wife, husband, son, daughter, brother, sister, uncle, aunt, cousin, client,
    patient, teacher, intern, buddy, producer, speaker, presenter, \\w+mate, doctor, dentist,
    lawyer, customer
""")
_LEAD_IN = any_of("""
    i'm, i am, it's me, name is, name's, call me, meet, welcome(?: back)?, introduc(?:e|ing),
    give it up for, applause for, joined by, joining \\w+(?: \\w+)? is, (?:here|today) with,
    with (?:me|us)(?: \\w+)? is, over to(?: you)?, back to you, go ahead, thanks,
    thank you(?: so much| very much)?, hi, hey, hello, bye, morning, sorry, dear, mr, mrs, ms, miss,
    (?:e-?mail|ping|text|cc|phone)(?:ed)?,
    (?:i|we)(?:'ll| will)? (?:just )?(?:ask|asked|told|met|called|(?:spoke|talked) (?:to|with))
""")
_INTRODUCED = any_case(
    rf"\b(?:{_LEAD_IN}|(?:my|our(?! old)|your|today['’]s) (?:\w+ )?{_RELATION}"
    r"(?: today| here)?(?: is)?)[,:.]? (?:(?:dr|professor)\.? )?$"
)
_PRESENTED = any_case(r"(?:^|[.,?!]\s)(?:and |so )?(?:this is|here['’]s|it['’]s) $")
_FOLLOW_UP = any_of("""
    here, speaking,
    (?:is|'s) (?:here|joining|on (?:the|\\w+ leave|leave|vacation|holiday)|out|away), joins,
    joined us, (?:will|is going to)(?! (?:argue|claim|say|later|go on|call|write|become)),
    (?:can|could|would|do|did|are|have|will) you, what do you, you're, please, go ahead,
    from (?:our|the \\w+ (?:team|office)|marketing|sales|accounting|finance|hr|legal|engineering)
""")
_ADDRESSED = any_case(rf"(?:,? {_FOLLOW_UP}|, your?)\b")
_SHORT_REMARK = any_case(r"(?:^|[.?!]\s)(?:[\w'’]+ ){0,3}[\w'’]+, $")


def takes_part(person: Person) -> bool:
    return person.speaks or any(map(_is_present, person.mentions))


def _is_present(mention: Mention) -> bool:
    before, after = mention.before(60), mention.after(40)
    is_possessive = after.startswith(("'", "’"))
    is_called = len(mention.keys) == 1 and after.startswith((".", "?", "!"))
    return bool(
        _INTRODUCED.search(before)
        or _ADDRESSED.match(after)
        or (_PRESENTED.search(before) and not is_possessive)
        or (_SHORT_REMARK.search(before) and is_called)
    )
