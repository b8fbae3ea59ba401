"""Reads a URL: the uploader's captions, else automatic ones, else the audio."""

from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from vidgist.stages.core.audio import Recording
from vidgist.stages.core.errors import DownloadError, InputError, LanguageError
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.ingest.failures import LIVE
from vidgist.stages.ingest.files import MEDIA_SUFFIXES, TEXT_SUFFIXES, read_content
from vidgist.stages.ingest.listing import find_video, web_address
from vidgist.stages.ingest.metadata import Info, with_metadata, with_warnings
from vidgist.stages.ingest.options import MAX_TEXT_BYTES, IngestOptions
from vidgist.stages.ingest.scratch import scratch_folder
from vidgist.stages.ingest.session import Session
from vidgist.stages.ingest.text import read_bytes, read_text
from vidgist.stages.ingest.tracks import caption_tracks, spoken_language

_MAX_TRACKS_TRIED = 3


def read_url(source: str, options: IngestOptions) -> Transcript | Recording:
    url = web_address(source)
    with closing(Session(url, options)) as session, scratch_folder() as folder:
        video = session.attempt(lambda: find_video(session, url))
        _check_readable(video, options)
        spoken = options.language or spoken_language(video)
        wants_audio = options.force_asr or options.audio_track is not None
        tracks = () if wants_audio else caption_tracks(video, spoken)
        warnings = []
        for number, track in enumerate(islice(tracks, _MAX_TRACKS_TRIED)):
            try:
                transcript = _read_captions(session, video, track, folder / f"captions{number}")
            except LanguageError:
                warnings = ["The captions are not in English, so the audio was used."]
            except InputError as error:
                warnings = [f"The captions could not be used, so the audio was. {error}"]
            else:
                return with_metadata(replace(transcript, language=spoken or "en"), video)
        content = _read_audio(session, video, folder, options)
        if isinstance(content, Transcript):  # a link straight to a text file
            return content
        return with_metadata(with_warnings(content, *warnings), video)


def _check_readable(video: Info, options: IngestOptions) -> None:
    if video.get("is_live") or video.get("live_status") in ("is_live", "is_upcoming"):
        raise DownloadError(LIVE)
    if video.get("live_status") == "post_live":
        raise DownloadError(
            "This live stream has just ended, and the site offers only part of it. Try again later."
        )
    options.check_duration(video.get("duration"))


def _read_captions(session: Session, video: Info, track: Info, path: Path) -> Transcript:
    if track.get("data"):
        transcript = read_text(track["data"])
    else:
        stream = {
            "id": "captions",
            "ext": "vtt",
            "http_headers": video.get("http_headers"),
            **track,
        }
        session.download(stream, path, "Downloading captions", MAX_TEXT_BYTES)
        transcript = read_bytes(path.read_bytes())
    end, duration = transcript.sentences[-1].end, video.get("duration") or 0
    if end is None:  # a server's apology, most likely
        raise InputError("They are not in a caption format.")
    if end < min(duration * 0.6, duration - 120):
        raise InputError("They stop long before the video does.")
    return transcript


def _read_audio(
    session: Session, video: Info, folder: Path, options: IngestOptions
) -> Transcript | Recording:
    stream = session.choose_audio(video)
    if stream.get("acodec") == "none":
        raise InputError("The video has no sound: it holds no audio track.")
    suffix = f".{stream.get('ext')}"
    path = folder / f"audio{suffix if suffix in MEDIA_SUFFIXES | TEXT_SUFFIXES else ''}"
    session.download(stream, path, "Downloading audio", options.max_download_bytes)
    content = read_content(path, options)
    expected = video.get("duration") or 0
    if isinstance(content, Recording) and (content.duration or 0) < expected * 0.95 - 5:
        return with_warnings(
            content,
            f"The site gave only {content.duration:.0f} of the video's {expected:.0f} seconds.",
        )
    return content
