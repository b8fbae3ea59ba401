"""A web server on the loopback interface that serves what a test gives it, well or badly.

with Site() as site:
    url = site.add("/talk.wav", wav_bytes(), faults=[429, 500, "stall", "cut"])
"""

import io
import math
import mimetypes
import re
import struct
import threading
import wave
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass
class Resource:
    body: bytes
    headers: dict
    faults: list = field(default_factory=list)
    always: int | str | None = None
    ranges: bool = True


class Site:
    """Also works as an HTTP proxy for itself: only the path of a request is looked at."""

    def __init__(self):
        self.resources = {}
        self.requests = defaultdict(list)
        """The headers of each request, by path."""
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def add(self, path, body, *, faults=(), always=None, headers=None, ranges=True):
        """Serve `body` and return its URL.

        Each request takes the next of `faults`, and then `always`. A fault is an HTTP status,
        "stall" (half the body, then nothing), "cut" (half, then hang up), "endless" (no length
        given) or None (a good answer). yt-dlp asks for a direct link twice: to look, and to fetch.
        """
        kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
        headers = {"Content-Type": kind, **(headers or {})}
        body = body.encode() if isinstance(body, str) else body
        self.resources[path] = Resource(body, headers, list(faults), always, ranges)
        return self.url + path

    def add_page(self, path, *videos, title="A page", **serving):
        """Each video is the path of its media, or that and a dict of caption paths by language."""
        tags = []
        for video in videos:
            media, captions = (video, {}) if isinstance(video, str) else video
            tracks = "".join(
                f'<track kind="captions" srclang="{language}" src="{source}">'
                for language, source in captions.items()
            )
            tags.append(f'<video src="{media}">{tracks}</video>')
        page = (
            f"<html><head><title>{escape(title)}</title></head><body>{''.join(tags)}</body></html>"
        )
        return self.add(path, page, headers={"Content-Type": "text/html; charset=utf-8"}, **serving)

    def add_feed(self, path, urls, **serving):
        """An RSS feed. `urls` is a list, or a dict by each item's guid."""
        items = urls.items() if isinstance(urls, dict) else ((url, url) for url in urls)
        body = "".join(
            f"<item><title>Episode {number}</title><guid>{escape(guid)}</guid>"
            f'<enclosure url="{escape(url)}"/></item>'
            for number, (guid, url) in enumerate(items, 1)
        )
        feed = f'<?xml version="1.0"?><rss><channel><title>A feed</title>{body}</channel></rss>'
        return self.add(path, feed, headers={"Content-Type": "application/rss+xml"}, **serving)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, path = self.server.site, urlsplit(self.path).path
        site.requests[path].append(self.headers)
        resource = site.resources.get(path) or Resource(b"", {}, always=404)
        fault = resource.faults.pop(0) if resource.faults else resource.always
        headers, body, status = dict(resource.headers), resource.body, 200
        wanted = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        if isinstance(fault, int):
            body, status = b"", fault
        elif wanted and resource.ranges:
            headers["Content-Range"] = f"bytes {wanted[1]}-{len(body) - 1}/{len(body)}"
            body, status = body[int(wanted[1]) :], 206
        if fault != "endless":
            headers["Content-Length"] = len(body)
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if fault in ("stall", "cut") else body)
            if fault == "stall":
                site.closing.wait()

    def log_message(self, *message):
        pass


def wav_bytes(seconds=2.0, pitch=440):
    """A tone, as a 16 kHz mono WAV file."""
    count = round(seconds * 16_000)
    samples = (round(12_000 * math.sin(2 * math.pi * pitch * n / 16_000)) for n in range(count))
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, 16_000, count, "NONE", ""))
        writer.writeframes(struct.pack(f"<{count}h", *samples))
    return file.getvalue()
