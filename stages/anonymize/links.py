"""Masks what written addresses give away. No model is needed, so errors and ids use it too."""

from collections.abc import Iterator

from vidgist.stages.anonymize.edits import edit_text
from vidgist.stages.anonymize.patterns import any_case, any_of
from vidgist.stages.anonymize.phrases import find_phrases
from vidgist.stages.anonymize.record import Anonymized, Edit

_SECRET = any_of("""
    token, key, secret, sig, signature, auth, pass, password, passcode, pwd, credential, session,
    jwt, code, policy, hmac, user, username, email
""")
_DECORATOR = any_of("""
    property, \\w*method, dataclass, override, media, import, param, test, autowired, component,
    (?:app|pytest|router|click|functools|torch)\\.\\w+, [\\w-]+/\\w+, [\\w.]+(?=\\()
""")
_PROFILE = any_of("""
    (?:twitter|x|instagram|facebook|tiktok|patreon|venmo|ko-fi|github|gitlab)\\.com, twitch\\.tv,
    (?:paypal|t)\\.me, linkedin\\.com/in, youtube\\.com/(?:c|user), reddit\\.com/u(?:ser)?
""")
# Where a pattern has a group, that alone is masked.
_CREDENTIALS = [
    any_case(r"://([^/\s]{1,300})@"),
    any_case(rf"[?&;#][\w.-]{{0,40}}{_SECRET}=([^&\s#]*[^&\s#.,:;)])"),
]
_EMAIL = r"(?<![\w.+%-])[\w.+%'-]{1,64}(?:@|%40| ?[\[(]at[\])] ?)[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}"
_ADDRESSES = [
    (any_case(_EMAIL), "[Email]"),
    (any_case(rf"(?<![\w@.])@(?!{_DECORATOR}\b)\w[\w.]*\w"), "[Handle]"),
    (any_case(rf"\b{_PROFILE}(?:/| slash )(?!watch\b|video|reel|[pi]/)([\w.-]*\w)"), "[Handle]"),
]


def written_details(text: str) -> Iterator[Edit]:
    """Credentials in URLs, email addresses and handles."""
    secret: set[int] = set()
    for found in (found for pattern in _CREDENTIALS for found in pattern.finditer(text)):
        secret.update(range(*found.span(1)))
        yield Edit(*found.span(1), "[Credentials]")
    for pattern, label in _ADDRESSES:
        for found in pattern.finditer(text):
            # A password before the @ looks like an email address, but the host may stay.
            if found.start(pattern.groups) not in secret:
                yield Edit(*found.span(pattern.groups), label)


def mask_source(source: str, anonymized: Anonymized | None = None) -> str:
    """A path, URL, id or error message without credentials, addresses or a transcript's names."""
    edits = list(written_details(source))
    if anonymized:
        hidden = {**anonymized.names, "[Hidden]": anonymized.options.mask_terms}
        edits += [edit for label in hidden for edit in find_phrases(source, hidden[label], label)]
    return edit_text(source, edits)
