"""Refuses text that is not English, since later stages would let its names through."""

import re
from collections import Counter
from dataclasses import replace

from vidgist.stages.core.errors import LanguageError
from vidgist.stages.core.transcript import Transcript

_WORDS_PER_STRETCH = 40
_MAX_FOREIGN_SHARE = 0.3
_NAME_BYTES = 40
_PASSAGE_BYTES = 400
# CLD2 rejects a whole text for one of these.
_NOT_TEXT = re.compile("[\ufdd0-\ufdef\ufffe\uffff\U0001f000-\U0010ffff]")


def checked_for_english(transcript: Transcript) -> Transcript:
    """Raise LanguageError for a text largely in another language, and warn of foreign passages."""
    words = [word.text for word in transcript.words]
    sizes: Counter[str] = Counter()
    for start in range(0, len(words), _WORDS_PER_STRETCH):
        sizes.update(_language_sizes(" ".join(words[start : start + _WORDS_PER_STRETCH])))
    total = sizes.total()
    del sizes["English"]
    if not sizes:
        return transcript
    language, size = sizes.most_common(1)[0]
    # A name in its own script can be much of a short text.
    if sizes.total() > min(_MAX_FOREIGN_SHARE * total + _NAME_BYTES, 0.7 * total):
        raise LanguageError(
            f"The text is in {language}, and only English text is supported. "
            "Give the audio or video instead, which is translated."
        )
    if size < _PASSAGE_BYTES:
        return transcript
    warning = f"Part of the text is in {language}. Names in that part may not be masked."
    return replace(transcript, warnings=(*transcript.warnings, warning))


def _language_sizes(text: str) -> Counter[str]:
    """Bytes in each language. What cannot be told, such as code or a few words, is English."""
    import pycld2

    # Without the hint, one in 160 English phrases of three words is taken for another language.
    _, size, found = pycld2.detect(_NOT_TEXT.sub(" ", text), isPlainText=True, hintLanguage="en")
    known = {name: percent for name, _, percent, _ in found if name != "Unknown"}
    if not known and 2 * len(re.findall(r"[^\W\d\0-\u1fff]|[\u0400-\u1dff]", text)) > len(text):
        return Counter({"another script": size})
    if _is_list_of_terms(text):
        known = {}
    sizes = Counter({_name(name): size * percent // 100 for name, percent in known.items()})
    sizes["English"] += size - sizes.total()
    return +sizes


def _is_list_of_terms(text: str) -> bool:
    """A list of names or dishes looks foreign, but lacks the short words of a sentence."""
    words = re.findall(r"[^\W\d]+", text)
    latin = all(ord(word[0]) < 0x250 for word in words)
    terms = sum(word.istitle() for word in words) + text.count(",")
    return (
        latin and terms >= 0.7 * len(words) and not any(w.islower() and len(w) < 4 for w in words)
    )


def _name(cld2_name: str) -> str:
    return "Chinese" if cld2_name.startswith("Chinese") else cld2_name.replace("_", " ").title()
