"""Says in one line why a download failed, and whether trying again could help."""

import re
from collections.abc import Iterator, Sequence
from http.client import responses
from typing import NamedTuple
from urllib.parse import unquote

from yt_dlp.networking.exceptions import HTTPError, ProxyError, SSLError, TransportError
from yt_dlp.utils import ContentTooShortError

from vidgist.stages.ingest.options import SITE_SAID

LIVE = "This is a live stream, or one that has not begun. Try again once it has ended."
RATE_LIMITED = "The site is limiting requests (HTTP 429). Try again later."
NO_RUNTIME = (
    "YouTube needs a JavaScript runtime, and none was found. Install Deno "
    "(pip install deno) or Node.js 22 or later."
)


class Failure(NamedTuple):
    message: str
    passing: bool = False


_BY_MESSAGE = {
    r"not a bot": Failure(
        "The site wants a sign-in to prove that this is not a bot. Pass fresh --cookies, or use "
        "another network: addresses of servers are often refused even with cookies."
    ),
    r"rate.limit": Failure(RATE_LIMITED),
    r"live event will begin|premieres? (?:in|will)|not currently live": Failure(LIVE),
    r"sign in|log ?in\b|logged.in|members.only|private video|--cookies": Failure(
        "The video is private or needs a sign-in. Pass --cookies from a browser that can play it."
    ),
    r"\bDRM\b": Failure("The video is protected by DRM."),
    r"no space left|quota exceeded": Failure("The disk is full."),
    r"unsupported url|no video formats": Failure("No video or audio was found at this URL."),
    r"did not get any data": Failure("The server sent an empty file.", passing=True),
}


def explain(
    error: Exception,
    request_error: Exception | None,
    *,
    secrets_in: Sequence[str],
) -> Failure:
    message = _without_secrets(str(error), secrets_in)
    causes = [*_chain(error), *([request_error] if request_error else [])]
    status = next((cause.status for cause in causes if isinstance(cause, HTTPError)), None)
    if status and (status in (408, 429) or status >= 500) and "not a bot" not in message:
        return _http_failure(status)
    for pattern, failure in _BY_MESSAGE.items():
        if re.search(pattern, message, re.IGNORECASE):
            return failure
    if status:
        return _http_failure(status)
    if any(isinstance(cause, ProxyError) for cause in causes):
        return Failure("The proxy cannot be reached, or refused the connection.", passing=True)
    if any(isinstance(cause, SSLError) for cause in causes):
        if "certificate" in message.lower():
            return Failure("The site's TLS certificate is not trusted.")
        return Failure("The secure connection to the site failed.", passing=True)
    broken = any(isinstance(cause, TransportError | ContentTooShortError) for cause in causes)
    if broken or "Got error" in str(error):
        return _connection_failure(str(error))
    return Failure(f"{SITE_SAID}{message.rstrip('.') or type(error).__name__}.")


def _http_failure(status: int) -> Failure:
    if status == 429:
        return Failure(RATE_LIMITED, passing=True)
    answer = f"HTTP {status} {responses.get(status, '')}".strip()
    if status in (401, 403):
        return Failure(
            f"The site refused access ({answer}). The link has expired or needs --cookies."
        )
    if status in (404, 410):
        return Failure(f"The video, or a part of it, is not at this URL ({answer}).")
    if 300 <= status < 400:
        return Failure("The URL redirects in a loop.")
    return Failure(f"The server answered {answer}.", passing=status == 408 or status >= 500)


def _connection_failure(message: str) -> Failure:
    if re.search("timed out|timeout", message, re.IGNORECASE):
        return Failure("The server stalled: it sent nothing within the time limit.", passing=True)
    if re.search("resolve|getaddrinfo|name or service", message, re.IGNORECASE):
        temporary = "temporary" in message.lower()
        return Failure("The host cannot be found. Check the URL and the network.", temporary)
    if re.search("refused|unreachable|no route", message, re.IGNORECASE):
        return Failure("The server cannot be reached. Check the URL and the network.", passing=True)
    return Failure("The download was cut off before its end.", passing=True)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is None:
            return
        yield error
        wrapped = getattr(error, "cause", None) or (getattr(error, "exc_info", None) or [0, 0])[1]
        error = wrapped if isinstance(wrapped, BaseException) else error.__cause__


def _without_secrets(message: str, urls: Sequence[str]) -> str:
    """yt-dlp quotes whole URLs, and starts with the video's id, which may be a file name."""
    message = re.sub(r"^(?:ERROR:\s*)?(?:\[[\w:.-]+\] (?:[^:]{1,200}: )?)?", "", message.strip())
    message = re.split(r"\n|; please report| \(caused by", message)[0]
    message = re.sub(r"\S*(?:://|\?\S*=|\S:\S+@)\S*", "the URL", message)
    for url in urls:
        credentials = re.match(r"(?:\w+://)?([^/]*)@", url)
        secrets = re.findall(r"=([^&#]{6,})", url) + (
            credentials[1].split(":") if credentials else []
        )
        for secret in filter(None, secrets):
            message = message.replace(secret, "…").replace(unquote(secret), "…")
    return " ".join(message.split())[:300]
