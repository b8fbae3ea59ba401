"""Masks what written addresses give away. No model is needed, so errors and ids use it too."""

import re
from collections.abc import Iterator

from vidgist.stages.anonymize.edits import edit_text
from vidgist.stages.anonymize.record import Anonymized, Edit

_SECRET_KEY = (
    r"[\w.-]{0,40}(?:token|key|secret|sig|signature|auth|pass|password|passcode|pwd|credential"
    r"|session|jwt|code|policy|hmac|user|username|email)"
)
# Where a pattern has a group, that alone is masked.
_PATTERNS = [
    (re.compile(pattern, re.IGNORECASE), label)
    for pattern, label in (
        (r"://([^/\s]{1,300})@", "[Credentials]"),
        (rf"[?&;#]{_SECRET_KEY}=([^&\s#]*[^&\s#.,:;)])", "[Credentials]"),
        (
            r"(?<![\w.+%-])[\w.+%'-]{1,64}(?:@|%40| ?[\[(]at[\])] ?)[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}",
            "[Email]",
        ),
        (
            r"(?<![\w@.])@(?!(?:property|\w*method|dataclass|override|media|import"
            r"|param)\b)\w[\w.]*\w",
            "[Handle]",
        ),
        (
            r"\b(?:twitter|x|instagram|facebook|tiktok|patreon|linkedin|venmo|ko-fi|twitch|paypal"
            r"|t)"
            r"\.(?:com|tv|me)(?:/| slash )(?:in/)?(?!watch\b|video|reel|p/|i/)([\w.-]*\w)",
            "[Handle]",
        ),
    )
]


def written_details(text: str) -> Iterator[Edit]:
    """Credentials in URLs, email addresses and handles."""
    credentials = []
    for pattern, label in _PATTERNS:
        for found in pattern.finditer(text):
            start, end = found.span(pattern.groups)
            if label == "[Credentials]":
                credentials.append(range(start, end))
            # A password before the @ looks like an email address, but the host may stay.
            elif any(start in span for span in credentials):
                continue
            yield Edit(start, end, label)


def mask_source(source: str, anonymized: Anonymized | None = None) -> str:
    """A path, URL, id or error message without credentials, addresses or a transcript's names."""
    edits = list(written_details(source))
    if anonymized:
        hidden = {**anonymized.names, "[Hidden]": anonymized.options.mask_terms}
        edits += [
            Edit(*found.span(), label)
            for label, spellings in hidden.items()
            for spelling in spellings
            for found in phrase_pattern(spelling).finditer(source)
        ]
    return edit_text(source, edits)


def phrase_pattern(phrase: str) -> re.Pattern[str]:
    """Matches the phrase in any case, however its words are joined."""
    words = r"(?:%20|[\s_.,+-])*".join(map(re.escape, phrase.split())) or "(?!)"
    return re.compile(rf"(?<![^\W\d_]){words}(?![^\W\d_])", re.IGNORECASE)
