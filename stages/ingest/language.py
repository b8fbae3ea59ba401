"""Refuses text that is not English, since later stages would let its names through."""

import re
from collections import Counter

from vidgist.stages.core.errors import LanguageError
from vidgist.stages.core.transcript import Transcript

_WORDS_PER_STRETCH = 40
_MAX_FOREIGN_SHARE = 0.3


def require_english(transcript: Transcript) -> None:
    words = [word.text for word in transcript.words]
    sizes: Counter[str] = Counter()
    for start in range(0, len(words), _WORDS_PER_STRETCH):
        sizes.update(_language_sizes(" ".join(words[start : start + _WORDS_PER_STRETCH])))
    total = sizes.total()
    del sizes["English"], sizes["Unknown"]
    if sizes.total() > _MAX_FOREIGN_SHARE * total:
        raise LanguageError(
            f"The text is in {sizes.most_common(1)[0][0]}, and only English text is supported. "
            "Give the audio or video instead, which is translated."
        )


def _language_sizes(text: str) -> dict[str, int]:
    import pycld2

    letters = re.sub(r"[\ufdd0-\ufdef\ufffe\uffff\U0001f000-\U0010ffff]", " ", text)
    _, size, found = pycld2.detect(letters, isPlainText=True)
    return {name.title(): size * percent // 100 for name, _, percent, _ in found if percent}
