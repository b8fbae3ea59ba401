"""One use of yt-dlp, with safe settings and patient retries. Sessions share only rate limits."""

import io
import random
import re
import threading
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from yt_dlp import YoutubeDL
from yt_dlp.networking.exceptions import HTTPError, RequestError

from vidgist.stages.core import progress
from vidgist.stages.core.errors import DownloadError, SettingsError, VidgistError
from vidgist.stages.core.folders import cache_folder
from vidgist.stages.core.transcript import Seconds
from vidgist.stages.ingest import failures
from vidgist.stages.ingest.metadata import Info
from vidgist.stages.ingest.options import IngestOptions
from vidgist.stages.ingest.text import decode_text

T = TypeVar("T")

_LONGEST_WAIT = 300.0
_MAX_REDIRECTS = 10
_COOKIE = re.compile(r"[^\t]+(?:\t[^\t]*){3}\t[\d.]*(?:\t[^\t]*){2}")

_lock = threading.Lock()
_quiet_until: dict[str, Seconds] = {}
"""Hosts that asked us to slow down, which binds every thread."""


class Session:
    def __init__(self, url: str, options: IngestOptions) -> None:
        self._url = url
        self._options = options
        self._most_received = 0
        self._on_progress: Callable[[Info], None] = lambda status: None
        settings = {
            "logger": _SilentLog(),
            "noprogress": True,
            "color": "no_color",
            "noplaylist": True,
            "cachedir": str(cache_folder("yt-dlp")),
            "cookiefile": _cookies(options.cookies),
            "proxy": _checked_proxy(options.proxy),
            "socket_timeout": options.stall_timeout,
            "js_runtimes": {"deno": {}, "node": {}, "bun": {}, "quickjs": {}},
            # Without this, extractors do not look for captions.
            "writesubtitles": not options.force_asr,
            "writeautomaticsub": not options.force_asr,
            "extractor_args": {"youtube": {"skip": ["translated_subs"]}},
            "format": "bestaudio/best/best*",
            "format_sort": ["lang", "res:360", "abr:128"],
            "check_formats": False,
            "external_downloader": {"default": "native"},
            "skip_unavailable_fragments": False,
            # `attempt` does all the retrying, since yt-dlp's own ignores 429 and Retry-After.
            "retries": 0,
            "fragment_retries": 0,
            "extractor_retries": 1,
            "progress_hooks": [lambda status: self._on_progress(status)],
        }
        with _lock:  # the first instance loads extractors into globals
            self._client = _Client(settings)

    def close(self) -> None:
        self._client.close()

    def attempt(self, action: Callable[[], T]) -> T:
        """Run a step until it works, fails for good, or has used its retries without progress."""
        failed = 0
        while True:
            received, self._client.failure = self._most_received, None
            try:
                return action()
            except VidgistError:
                raise
            except Exception as error:  # extractors let anything through
                failure = failures.explain(
                    error,
                    self._client.failure,
                    secrets_in=(self._url, self._options.proxy or ""),
                )
            failed = 1 if self._most_received > received else failed + 1
            wait = _quiet_until.get(self._client.host, 0.0) - time.monotonic()
            if not failure.passing or failed > self._options.retries or wait > _LONGEST_WAIT:
                raise DownloadError(failure.message)
            backoff = self._options.retry_wait * 2 ** (failed - 1) * random.uniform(1, 1.25)
            time.sleep(min(backoff, _LONGEST_WAIT))

    def resolve(self, info: Info) -> Info:
        """Follow redirects and embeds to a video or a list, without opening the list's entries."""
        for _ in range(_MAX_REDIRECTS):
            if info.get("_type") not in ("url", "url_transparent"):
                return info
            found = self._client.extract_info(
                info["url"], download=False, ie_key=info.get("ie_key"), process=False
            )
            if not found:
                raise DownloadError("No video or audio was found at this URL.")
            if info["_type"] == "url_transparent":
                found |= {key: info[key] for key in ("title", "chapters") if info.get(key)}
            info = found
        raise DownloadError("The URL redirects in a loop.")

    def choose_audio(self, video: Info) -> Info:
        """The video's description merged with that of its most suitable format."""
        # Captions come without a runtime, but the audio would be refused.
        if video.get("extractor_key") == "Youtube" and not self._client.runs_javascript():
            raise DownloadError(failures.NO_RUNTIME)
        chosen: Info = self.attempt(
            lambda: self._client.process_ie_result(dict(video), download=False)
        )
        return chosen

    def download(self, stream: Info, path: Path, label: str, max_bytes: int) -> None:
        """Fetch a format or a caption track in full, resuming after each interruption."""

        def check(size: float | None) -> None:
            if size and size > max_bytes:
                raise DownloadError(
                    f"The download is larger than the limit of {max_bytes / 10**9:g} GB."
                )

        def report(status: Info) -> None:
            done = status.get("downloaded_bytes") or 0
            check(max(done, status.get("total_bytes") or 0))
            self._most_received = max(self._most_received, done)
            update(done, status.get("total_bytes") or status.get("total_bytes_estimate"))

        def fetch() -> None:
            succeeded, _ = self._client.dl(str(path), dict(stream))
            if not succeeded or not path.is_file():
                raise DownloadError("The download failed: the server sent no usable data.")

        check(stream.get("filesize"))
        self._most_received, self._on_progress = 0, report
        with progress.task(label) as update:
            self.attempt(fetch)


class _Client(YoutubeDL):  # type: ignore[misc]
    """Keeps the last failed request, which yt-dlp's errors often drop, and obeys Retry-After."""

    failure: RequestError | None = None
    host = ""

    def runs_javascript(self) -> bool:
        runtimes = filter(None, self._js_runtimes.values())
        return any(runtime.info and runtime.info.supported for runtime in runtimes)

    def urlopen(self, req: Any) -> Any:
        self.host = urlsplit(req if isinstance(req, str) else req.url).netloc.rpartition("@")[2]
        wait = _quiet_until.get(self.host, 0.0) - time.monotonic()
        if wait > _LONGEST_WAIT:
            raise DownloadError(failures.RATE_LIMITED)
        time.sleep(max(wait, 0))
        try:
            response = super().urlopen(req)
        except RequestError as error:
            self.failure = error
            if isinstance(error, HTTPError) and error.status in (429, 503):
                until = time.monotonic() + _retry_after(error.response.headers.get("Retry-After"))
                with _lock:
                    _quiet_until[self.host] = max(until, _quiet_until.get(self.host, 0.0))
            raise
        self.failure = None
        is_radio = "icy-name" in response.headers or "icy-br" in response.headers
        if is_radio and "Content-Length" not in response.headers:
            response.close()
            raise DownloadError(failures.LIVE)
        return response


class _SilentLog:
    def debug(self, message: str) -> None:
        """Stages print nothing."""

    warning = error = debug


def _retry_after(header: str | None) -> Seconds:
    if header and re.fullmatch(r"\d{1,9}(?:\.\d+)?", header.strip()):
        return float(header)
    date = parsedate_tz(header or "")
    return mktime_tz(date) - time.time() if date else 0.0


def _cookies(path: str | Path | None) -> io.StringIO | None:
    """A copy of the valid lines: yt-dlp rewrites its file, and prints any line that it rejects."""
    if path is None:
        return None
    try:
        text = decode_text(Path(path).expanduser().read_bytes())
    except (OSError, VidgistError):
        raise SettingsError("The cookie file does not exist or cannot be read.") from None
    cookies = [line for line in text.splitlines() if _COOKIE.fullmatch(line)]
    if not cookies:
        raise SettingsError("The cookie file holds no cookies in Netscape format (cookies.txt).")
    return io.StringIO("\n".join(["# Netscape HTTP Cookie File", *cookies, ""]))


def _checked_proxy(proxy: str | None) -> str | None:
    if proxy and not re.fullmatch(r"(?:(?:https?|socks(?:4a?|5h?)?)://)?[^\s/]+/?", proxy):
        raise SettingsError("The proxy must look like http://host:port or socks5://host:port.")
    return proxy
