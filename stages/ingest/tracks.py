"""Chooses among the caption tracks that yt-dlp lists for a video."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import parse_qs, urlsplit

from vidgist.stages.ingest.metadata import Info

# json3 has word times and no rolling lines.
_FORMATS = ("json3", "vtt", "srt", "ttml", "dfxp", "srv3", "srv1", "sbv", "ass", "ssa", None)
_NOT_SPEECH = re.compile(r"chat|danmaku|comments|forced|chapters|description", re.IGNORECASE)
_ORIGINAL_AUDIO = 10  # yt-dlp's language_preference


def spoken_language(video: Info) -> str | None:
    """The language of the original audio, where the site tells. Dubs do not count."""
    audio = [
        f for f in video.get("formats") or () if f.get("language") and f.get("acodec") != "none"
    ]
    originals = [f for f in audio if (f.get("language_preference") or 0) >= _ORIGINAL_AUDIO]
    recognized = [tag for tag in video.get("automatic_captions") or () if tag.endswith("-orig")]
    for tags in (
        [f["language"] for f in originals],
        recognized,
        [f["language"] for f in audio],
        [video.get("language") or ""],
    ):
        if len(codes := {_code(tag) for tag in tags} - {None}) == 1:
            return codes.pop()
    return None


def caption_tracks(video: Info, spoken: str | None) -> Iterator[Info]:
    """Tracks that may be in English, best first: the uploader's, then recognized speech."""
    uploaded = video.get("subtitles") or {}
    for code in ("en", None):
        for tag in sorted(uploaded, key=len):
            if _code(tag) == code and not _NOT_SPEECH.search(tag):
                yield from _best_format(uploaded[tag])
    automatic = video.get("automatic_captions") or {}
    originals = {_code(tag) for tag in automatic if tag.endswith("-orig")}
    # With several original tracks and no word on which was spoken, the English may be a dub.
    if spoken == "en" or (spoken is None and len(originals) < 2):
        english = [tag for tag in automatic if _code(tag) == "en"]
        english.sort(key=lambda tag: (not tag.endswith("-orig"), len(tag)))
        yield from [track for tag in english for track in _best_format(automatic[tag])][:1]


def _best_format(formats: Sequence[Info]) -> list[Info]:
    usable = [
        track
        for track in formats
        if track.get("ext") in _FORMATS
        and (track.get("url") or track.get("data"))
        and "tlang" not in parse_qs(urlsplit(track.get("url") or "").query)
    ]
    return sorted(usable, key=lambda track: _FORMATS.index(track.get("ext")))[:1]


def _code(tag: str) -> str | None:
    """ "en" for en-US, eng or English; None for a tag that names no language."""
    first = re.split(r"[^a-z]", tag.lower())[0]
    if first in ("eng", "english"):
        return "en"
    return first if 2 <= len(first) <= 3 and first not in ("und", "cc", "sdh") else None
