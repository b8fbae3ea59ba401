"""Where a written sentence can be ended early, and what kind of thing its parts say."""

import re

from vidgist.stages.summarize.cues import ORDER
from vidgist.stages.summarize.terms import GRAMMAR_WORDS

_REPORTS = (
    r"(?:discuss(?:es)?|(?:explain|describe|emphasize|mention|provide|suggest|demonstrate|cover"
    r"|review|highlight|explore|outline|recount)s?|address(?:es)?|touch(?:es)? on|talks? about)"
)
_NOUN_PHRASE = r"(?:the|their|an?|how)(?!.*\b(?:is|are|was|were|has|have|will|can)\b)"
_AFTERTHOUGHT = re.compile(
    r", (?=(?:and (?:the|one speaker|they|it|there|then|an?)|but|specifically|particularly|such as"
    r"|as well as|along with|with|whereas|focusing|including|covering|emphasizing"
    r"|highlighting|mentioning|causing|requiring|making|allowing"
    r"|[a-z]{2,}ing (?:the|an?|that|to|for|in|on|it|its|their|them|how))\b)"
    r"|, (?=(?:which|where|as|an?(?: [^, ]+){4})\b[^,]*$)"
    rf"|,? (?=while |and {_REPORTS}(?<=s) |and (?:shares|shows) (?:their|an?|the|how) )"
    r"|(?<!\bis)(?<!\bare)(?<!\bwas)(?<!\bbe)(?<!ly),? (?=(?:possibly )?due to |because )"
    r"|,? (?=and (?:the|how) (?:\w+ ){1,2}(?:of|to|for) )"
    # The formulas of a video's description: "with tips from an expert in this free video".
    r"| (?=(?:in|with) this (?:free|how-?to)\b|with (?:\w+ )?(?:tips|help|advice) from\b"
    r"|(?<!tips )(?<!help )(?<!advice )from (?:an?|our) (?:expert|professional)\b)"
)
_APPOSITION = re.compile(
    r", (?=an?(?: [^, ]+){4}|(?:which|who|where|while|despite|as [a-z]+ed|[a-z]+ed (?:in|on|by)) )"
)
_TOPICS = re.compile(
    rf"(?:The (?:speakers?|group)|One speaker|They) (?:also |then )?(?:{_REPORTS}|shows?) (?!that )"
    r"|The main (?:points|topics) include "
)
_STATEMENT = re.compile(r"(?:, and|, but|, while|;) (?=the |one speaker|they |it |there )")
_LAST_ITEM = re.compile(rf", and {_NOUN_PHRASE}")
_SUBORDINATE = re.compile(r"(?:Since|If|When|Because|To|While|After|Although|Once|By)\b[^,]*")
_RESUMES = re.compile(
    r", (?!(?:and|or|but|which|while|where|such|with|as|despite|\w+(?:ing|ly)) )"
    r"(?:[^,]*$|(?:is|are|was|were|may|can|will|has|have) )"
)
_OPENS_A_CLAUSE = re.compile(r"\b(?:how(?! to)|why|that|whether)\b")
_QUALIFIER = re.compile(
    r",? (?:by \w+ing|and (?:the|how|their)|in the context|used (?:in|to|for)|using) |, (?=[a-z])"
)
_VERB = re.compile(rf" (?:{_REPORTS}|recommends?|advises?)$")
_COMMENT = re.compile(
    r", (?:(?:thereby|thus|potentially) \w+ing|which (?:is|can|may|makes)|(?:mak|allow|enabl|ensur"
    r"|indicat|highlight|emphasiz|showcas|suggest|demonstrat|reflect|reveal|lead|result|caus|aim"
    r"|contribut|offer|enhanc|improv|prevent|stat|not|introduc|illustrat|underscor)ing) "
)
_CONDITION = re.compile(
    r",? (?:but only|assuming|excluding|pending|barring|providing that|while \w+ing) "
)
_ASIDE = re.compile(r"(?:\w+ly|like|such|who|which|where|with|but|despite|as|in|for|to) ")
_ONE_OF_A_LIST = re.compile(r"s: [^,]*$")
_PLACE_OR_DATE = re.compile(r"\b(?:to|in|from|at|on) (?:[A-Z\d]\w*+ ?)+, (?:[A-Z\d]\w*+ ?)+$")
_HAS_SUBJECT = re.compile(
    r"\w+(?: (?!(?:that|if|when|while|once|until|till|before|after|because|as|which|so|sure|the"
    r"|an?|it|one)\b)[a-z]+){1,3} (?:is|are|was|were|can(?! of)|will|requires?|allows?) "
)
_SHORTEST_MAIN_CLAUSE = 6
_SHORTEST_TOPIC = 7


def early_ends(sentence: str) -> list[int]:
    """The places at which the sentence would still stand if it stopped there."""
    marks = (_AFTERTHOUGHT, _APPOSITION) if names_topics(sentence) else (_AFTERTHOUGHT,)
    ends = sorted({cut.start() for mark in marks for cut in mark.finditer(sentence)})
    ends = [end for end in ends if not _ONE_OF_A_LIST.search(sentence[:end])]
    return [end for end in ends if _stands_without(sentence[:end], sentence[end:])]


def _stands_without(head: str, rest: str) -> bool:
    """Not if either is a condition, or the verb comes after an aside that `rest` starts with."""
    is_whole = lists_topics(head)
    # In "warns that the losses due to floods are rising", the cause belongs to the subject.
    if re.match(r" due to [^,]* (?:is|are|was|were|has|have|will|can) ", rest) and not is_whole:
        return False
    if _SUBORDINATE.fullmatch(head) or (_CONDITION.match(rest) and not is_whole):
        return False
    return is_whole or not _RESUMES.search(rest, 2)


def broader_topics(sentence: str) -> list[str]:
    """A sentence that names a topic, without more and more of what narrows it down."""
    cuts = _QUALIFIER.finditer(sentence) if names_topics(sentence) else ()
    ends = reversed([cut.start() for cut in cuts])
    return [ended_at(sentence, end) for end in ends if _is_whole_topic(sentence[:end])]


def _is_whole_topic(head: str) -> bool:
    """After "how" or "that" a verb may be still to come."""
    words = head.split()
    if _OPENS_A_CLAUSE.search(head) or _ONE_OF_A_LIST.search(head):
        return False
    return len(words) >= _SHORTEST_TOPIC and not (words[-1] in GRAMMAR_WORDS or _VERB.search(head))


def ended_at(sentence: str, end: int) -> str:
    """The sentence up to `end`. A list that loses its last item gets its "and" back."""
    head, rest = sentence[:end], sentence[end:]
    before, comma, last = head.rpartition(", ")
    goes_on = rest.startswith(", ") and ("including " in before or _LAST_ITEM.match(rest))
    goes_on = goes_on or (rest.startswith(", and ") and lists_topics(head))
    is_item = (
        before.count(" ") > 2
        and not _ASIDE.match(last)
        and not _PLACE_OR_DATE.search(head)
        and {"and", "or"}.isdisjoint(last.split())
        and len(before) not in early_ends(sentence)
    )
    if comma and goes_on and is_item:
        head = f"{before} and {last}"
    return f"{head.removesuffix('.')}." if rest else head


def nearest_length(sentence: str, words: int) -> str:
    """The sentence, ended where it comes nearest to so many words, at no risk to its meaning."""
    ends = early_ends(sentence)
    if not names_topics(sentence):
        ends = [
            e for e in ends if sentence.startswith(", which ", e) or _COMMENT.match(sentence, e)
        ]
    options = (ended_at(sentence, end) for end in (len(sentence), *ends))
    return min(options, key=lambda option: abs(len(option.split()) - words))


def without_comment(sentence: str) -> str:
    """The sentence without a closing remark (", making it faster"), where errors start."""
    for cut in _COMMENT.finditer(sentence):
        head = sentence[: cut.start()]
        if len(head.split()) >= _SHORTEST_MAIN_CLAUSE and _stands_without(
            head, sentence[cut.start() :]
        ):
            return f"{head.removesuffix('.')}."
    return sentence


def statements(sentence: str) -> list[str]:
    """The clauses that each make a claim of their own."""
    return re.split(r"(?:, and|, but|, so|, while|;) ", sentence)


def later_statements(sentence: str) -> list[str]:
    """The clauses after the first that can each be judged alone."""
    return _STATEMENT.split(sentence)[1:]


def gives_cause(clause: str) -> bool:
    return bool(re.match(r",? (?:(?:possibly )?due to|because) ", clause))


def is_order(sentence: str) -> bool:
    """Not "Type hints are optional", though it starts like one."""
    return bool(ORDER.match(sentence)) and not _HAS_SUBJECT.match(sentence)


def names_topics(sentence: str) -> bool:
    """Whether the sentence says what was talked about, and not what is so."""
    return bool(_TOPICS.match(sentence))


def lists_topics(sentence: str) -> bool:
    """Not if it goes on with "how" or "that", after which comes a claim."""
    return names_topics(sentence) and not _OPENS_A_CLAUSE.search(sentence)


def is_bare_topic(sentence: str) -> bool:
    """Whether it names a topic, with no clause that goes on to claim something of it."""
    return names_topics(sentence) and not early_ends(sentence)
