"""Brings the tokenized spellings of corpora back to the one that people write."""

import re

_BRACKETS = {"lrb": "(", "rrb": ")", "lsb": "[", "rsb": "]", "lcb": "{", "rcb": "}"}
BRACKET = re.compile(r"-([lr][rsc]b)-", re.IGNORECASE)
_QUOTATION = re.compile(r"`` ?| ?''(?!\w)")
_SINGLE_QUOTATION = re.compile(r"`(?<!\S`) ([^`\n]{1,200}?) '(?!\w)")
_SPACED_QUOTATION = re.compile(r'"(?<!\S") ([^"\n]{1,300}) "(?!\S)')
# Each starts with the space and then looks back, since the engine finds a literal quickly.
_CLITIC = re.compile(r" (?=(?:n['’]t|['’](?:s|m|re|ve|ll|d))\b(?!['’]))(?<=\w )", re.IGNORECASE)
_LOOSE_APOSTROPHE = re.compile(r" (?<=\w )['’] (?=(?:s|t|m|re|ve|ll|d)\b)")
_HALF_WORD = re.compile(r" (?:(?=na\b)(?<=\b(?:[Gg]on|[Ww]an) )|(?=ta\b)(?<=\b[Gg]ot ))")
_SPACE_BEFORE_MARK = re.compile(r" (?=(?:(?<=\d )%|[.,?!;:)\]}])[.,?!;:)\]}]{0,9}(?:[\s\"']|$))")
_SPACE_AFTER_MARK = re.compile(r" (?:(?<=[(\[{] )|(?<=[$£€] )(?=\d))")

_WRITTEN = re.compile(r"[A-Z.,?!'’]")
_BARE_CLITIC = re.compile(r" (n t|t|s|m|re|ve|ll|d|clock)\b")
_PRONOUN_AND_CLITIC = re.compile(
    r" ((?<=\bi )m|(?:(?<=\bit )|(?<=\bthat )|(?<=\blet ))s|(?<=\bdon )t"
    r"|(?:(?<=\bi )|(?<=\bwe )|(?<=\byou )|(?<=\bthey ))(?:re|ve|ll))(?= \w)"
)
"""Some punctuated transcripts have lost their apostrophes too. These cases leave no doubt."""
_PRONOUNS = frozenset("i you he she it we they that there who what".split())  # noqa: SIM905
_MODALS = frozenset("could should would might must".split())  # noqa: SIM905
_AUXILIARIES = frozenset(
    "do does did is are was were has have had ca wo ai sha need".split()  # noqa: SIM905
)
_HOSTS = {
    "n t": _AUXILIARIES | _MODALS,
    "t": {f"{verb}n" for verb in _AUXILIARIES | _MODALS},
    "m": {"i"},
    "re": {"you", "we", "they", "there", "who", "what"},
    "ve": _PRONOUNS | _MODALS,
    "d": _PRONOUNS,
    "clock": {"o"},
}
"""After any other word these are a letter or a prefix: "vitamin d", "to re pot"."""
_BEFORE_THE_LETTER_S = frozenset("the an letter size of and or u".split())  # noqa: SIM905


def plain(text: str) -> str:
    """Undo treebank tokenization and lost apostrophes. Line breaks and ordinary text stay.

    "i 'm done , are n't i ?" becomes "i'm done, aren't i?", and "do n t" becomes "don't".
    """
    if not _WRITTEN.search(text):
        return join_clitics(_BARE_CLITIC.sub(_with_apostrophe, text))
    text = _PRONOUN_AND_CLITIC.sub(r"'\1", text)
    text = BRACKET.sub(lambda found: _BRACKETS[found[1].lower()], text)
    if "`` " in text:
        text = _QUOTATION.sub('"', text)
    text = _SINGLE_QUOTATION.sub(r"'\1'", text)
    text = _SPACED_QUOTATION.sub(r'"\1"', text)
    return _SPACE_AFTER_MARK.sub("", _SPACE_BEFORE_MARK.sub("", join_clitics(text)))


def join_clitics(text: str) -> str:
    """Join "do n't" and "gon na"."""
    return _HALF_WORD.sub("", _CLITIC.sub("", _LOOSE_APOSTROPHE.sub("'", text)))


def _with_apostrophe(found: re.Match[str]) -> str:
    clitic, end = found[1], found.start()
    before = found.string[max(0, end - 10) : end].split()
    if not before:
        return found[0]
    if clitic in _HOSTS:
        is_clitic = before[-1] in _HOSTS[clitic]
    else:
        is_clitic = before[-1] not in _BEFORE_THE_LETTER_S
    if not is_clitic:
        return found[0]
    return "n't" if clitic == "n t" else f"'{clitic}"
