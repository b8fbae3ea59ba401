"""The wording that marks a step, a decision or an action item."""

import re

from vidgist.stages.summarize.terms import COMMON_WORDS


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("'", "['’]"), re.IGNORECASE)


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})".replace("_", " ")


_HANDWORK = _any_of("""
add adjust apply attach bake beat bend blend boil breathe bring brush check choose chop clean click
close coat combine connect cook copy cover create cut dice dip download drag drain draw drill drop
dry empty enter exhale extend fasten fill flip fold fry glue grab grate grease grind hang heat hold
inflate inhale insert install knead lay lean leave lift load loosen lower mark mash measure melt
mix move open paint paste peel pick place plug pour preheat press pull pump push put raise reach
relax release remove repeat rinse roll rotate rub run sand save screw scroll scrub season select
serve set sew shake sift simmer slice slide smooth soak split spray spread sprinkle squeeze stir
straighten strain stretch swing take tap thread tie tighten toss trace transfer trim tuck turn
twist type unplug unscrew use wash whisk wipe wrap
""")
_OFFICE_WORK = _any_of("""
ask book call check circulate confirm contact coordinate create double.check draft e-?mail
figure_(?:it_)?out file find_out finish fix follow_up get_back investigate look_into merge order
organi[sz]e ping post prepare prioriti[sz]e propose publish put_together reach_out release
report_back review revert schedule send set_up share sign submit take_a_look take_care talk_to test
update work_on write
""")
_SOFTENERS = r"(?:(?:just|also|then|now|gently|simply|carefully|quickly|go ahead and|try to) )*"
_WILL = r"(?:'ll| will|(?:'m|'re|'s| am| are| is) (?:going to|gonna))"
_NOT_IDIOM = r"(?! (?:a look|it out|out (?:the|my|our|this)|care|case|in mind|is|was|of)\b)"
# At a sentence's start, an uninflected word before an object is a verb.
_ANY_VERB = (
    rf"(?!{_any_of(' '.join(sorted(COMMON_WORDS)))}\b|imagine|remember|notice|suppose|consider)"
    r"[a-z]{3,}(?<!ed|ly|er)(?<![^s]s)(?<!ing)(?= (?:the|your|an?|some|each|both) )"
)

ORDER = _cue(
    r"(?:(?:first|second|third|next|then|now|finally|after that),? "
    r"|(?:to|the next|once|when|after|before|if|under) [^,]+, )?"
    rf"{_SOFTENERS}(?:(?:start|begin) by \w+ing|{_HANDWORK}{_NOT_IDIOM}|{_ANY_VERB})\b"
)
"""Matches at the start of an imperative sentence."""

_LEAD_IN = (
    rf"(?:\b(?:i|we|you)(?:{_WILL}|(?:{_WILL}| just)? (?:want to|wanna|need to|have to|should))"
    rf"|\b(?:then|now|next|first),? (?:i|we|you)(?: can)?|\blet's|\b(?:do|step) is(?: to)?"
    rf"|^(?:we|you)(?: can)?|\band then|^(?:be|make) sure (?:to|you)) "
)
DEMONSTRATION = _cue(
    rf"{_LEAD_IN}{_SOFTENERS}(?P<verb>{_HANDWORK}|do(?= \w+ (?:cup|ounce|\w+spoon)))\b{_NOT_IDIOM}"
)
NEXT_LEAD_IN = _cue(rf"(?:(?<=and )|(?<=then ))(?:i|we|you){_WILL} (?={_SOFTENERS}{_HANDWORK}\b)")
QUANTITY = _cue(
    r"(\d|\b(one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|\w+ty|half an?"
    r"|hundred)) ?(%|(percent|degree|second|minute|hour|day|week|month|cup|\w+spoon|\w*gram|ounce"
    r"|pound|inch|\w*met(er|re)|\w*lit(er|re)|dollar|euro|can|clove|part|egg|g|ml|oz)(e?s)?\b)"
)
INGREDIENT = _cue(rf"{QUANTITY.pattern}(?<!percent)(?<!%)(?<!part) of (?!one\b|an?\b|the\b)")
ADVERT = _cue(
    r"\b((episode|show|video|podcast|portion)\b.{0,30} (sponsored|brought to you) by|promo code"
    r"|(our|today's) sponsors?|(your|a) free (account|trial) at|patreon|podcatcher"
    r"|(my|our) (brand )?(new|latest) (course|book)"
    r"|follow (us|the show) on|subscribe to (my|our|the) (channel|show|podcast))\b|\$\d+ credit"
    r"|\b(at|visit) [\w-]+\.(com|fm|io|net)/\w|\w\.fm\b"
)
TUTORIAL = _cue(r"\b(how (to|i|you can)|(show|teach)(ing)? you|recipe|tutorial|step by step|diy)\b")

MEETING = _cue(
    r"\b((the|this|our|an|today's) agenda|agenda items?"
    r"|meetings?|action items?|(the|this|next|last) call|stand-?up|any objections?"
    r"|any (other )?(updates|business|comments|concerns)|status updates?|(un)?muted?|committee"
    r"|council|motion|apologies|share my screen|hear me|next (week|sprint|item))\b"
)
DECISION = _cue(
    r"\b((we|the (team|group|board|committee|council))('ve| have| has)?( all| also| just)? "
    r"(decided|agreed|settled|approved|chose|voted)|(it|that)('s| is| was) (decided|agreed|settled)"
    r"|(the|our) decision (is|was)|motion (carries|passes|is \w+ed|fails)|is approved"
    rf"|(let's|we{_WILL}|we're|we are)( just)? (go(ing)? (with|for)|stick(ing)? (with|to)|hire"
    r"|drop(ping)?|postpon\w+|cancel\w*|launch\w*|scrap\w*|get rid|skip|ship|switch|keep the)"
    r"|we (do )?(intend|plan) to|the plan is|(i|we)('ll| will| would|'re| are) target\w*"
    r"|we('re| are) not (going to|gonna) (have|use|ship|do)|we won't (have|use|ship|do))\b"
)
PROMISE = _cue(
    rf"\bi(?:{_WILL}| can| plan to| was planning to) {_SOFTENERS}"
    rf"(?:{_OFFICE_WORK}|be working on|have \w+( \w+)? (ready|done))\b"
)
ASSIGNMENT = _cue(
    rf"(?:\b(?:we|you)(?:{_WILL}| need to| have to)|(?:\]|(?-i:\b[A-Z][a-z]+))(?<!it)(?<!that)"
    rf"(?<!this)(?: will| is going to| needs to)|\b(?:can|could) you|\bplease) "
    rf"{_SOFTENERS}(?:please )?{_OFFICE_WORK}\b|\baction item (?:is|for)\b"
)
REQUEST = _cue(r"\b(you|please)\b")
UNSETTLED = _cue(
    r"\?\W*$|…|\b(maybe|perhaps|might|if|whether|unless|not sure|suppose|haven't|n't think)\b"
)
HOUSEKEEPING = _cue(r"\b(screen|slides?|(un)?mute\w*|in the chat|the link|hear me|a question)\b")
DISMISSAL = _cue(r"n't think|\bno need\b|^if\b|\bwe said\b")
