"""Expands playlists, channels and feeds, and finds the one video that a URL stands for."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from urllib.parse import parse_qsl, urljoin, urlsplit

from yt_dlp.extractor import get_info_extractor
from yt_dlp.utils import unsmuggle_url

from vidgist.stages.core.errors import DownloadError, InputError
from vidgist.stages.ingest.markup import one_line
from vidgist.stages.ingest.metadata import Info, title_of
from vidgist.stages.ingest.options import Entry, IngestOptions
from vidgist.stages.ingest.session import Session

_PART = "#vidgist-part="
"""Marks one of several videos on a page, for those that have no address of their own."""
_MAX_DEPTH = 3
_SIGNATURE = re.compile(
    r"(?i)^(?:sig|signature|(?:access_|auth_)?token|expires?|exp|policy|key-pair-id|hmac|hdnts"
    r"|awsaccesskeyid|x-(?:amz|goog)-.*|utm_.*)$"
)


def web_address(source: str) -> str:
    url = source.strip() if "://" in source else f"https://{source.strip()}"
    scheme, _, rest = url.partition("://")
    if scheme.lower() == "file":
        raise InputError("file:// URLs are not supported. Give the file's path.")
    if scheme.lower() not in ("http", "https"):
        raise InputError("Only http and https URLs are supported.")
    try:
        parts = urlsplit(url)
        valid = bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError("The URL is malformed: its host or port is not valid.")
    return f"{scheme.lower()}://{rest}"


def find_video(session: Session, url: str) -> Info:
    page, _, part = url.partition(_PART)
    info = session.resolve({"_type": "url", "url": page})
    for _ in range(_MAX_DEPTH):
        if not _is_list(info):
            return info
        members = _members(session, info)
        if part:
            members = (member for member in members if _entry(member, page).id == part)
        first = list(islice(members, 1 if part else 2))
        if not first:
            raise DownloadError("No video or audio was found at this URL.")
        if len(first) > 1:
            break
        info, part = session.resolve(first[0]), ""
    raise InputError(
        "This is a playlist, channel or feed, not one video. Give its URL to `vidgist batch`."
    )


def list_entries(source: str, options: IngestOptions, limit: int | None) -> list[Entry]:
    url = web_address(source)

    def entries() -> Iterator[Entry]:
        page, _, part = url.partition(_PART)
        if part:
            yield Entry(part, url)
            return
        info = session.resolve({"_type": "url", "url": page})
        if not _is_list(info):
            yield Entry(_site_id(info) or _digest(_unsigned(url)), url, title_of(info))
            return
        seen: dict[str, str] = {}
        for member in _members(session, info):
            entry = _entry(member, url)
            address = _unsigned(entry.url)
            if seen.get(entry.id, address) != address:  # feeds reuse ids by mistake
                entry = Entry(_digest(address), entry.url, entry.title)
            if entry.id not in seen:
                seen[entry.id] = address
                yield entry

    with closing(Session(url, options)) as session:
        return session.attempt(lambda: list(islice(entries(), limit)))


def _is_list(info: Info) -> bool:
    return info.get("_type") in ("playlist", "multi_video")


def _members(session: Session, playlist: Info, depth: int = 0) -> Iterator[Info]:
    """Lazily, so that a limit also limits the pages fetched."""
    shared = {key: playlist.get(key) for key in ("extractor", "extractor_key", "webpage_url")}
    for member in filter(None, playlist.get("entries") or ()):
        if depth < _MAX_DEPTH and _leads_to_list(member, playlist):
            found = session.resolve(member)
            member = found if _is_list(found) else member
        if _is_list(member):
            yield from _members(session, shared | member, depth + 1)
        else:
            yield shared | member


def _leads_to_list(member: Info, playlist: Info) -> bool:
    """As a channel's tabs do."""
    key = member.get("ie_key")
    if member.get("_type") not in ("url", "url_transparent") or key in (None, "Generic"):
        return False
    single = get_info_extractor(key).is_single_video(member["url"])
    return single is False or (single is None and key == playlist.get("extractor_key"))


def _entry(member: Info, page: str) -> Entry:
    title = one_line(member.get("title"))
    if member.get("_type") in ("url", "url_transparent"):
        url, smuggled = unsmuggle_url(urljoin(page, member["url"].strip()), {})
        guid = smuggled.pop("force_videoid", None)
        identity = _site_id(member) or _digest(
            f"{_unsigned(page)} {guid}" if guid else _unsigned(url)
        )
        if re.match(r"https?://", url) and not smuggled:
            return Entry(identity, url, title)
    else:
        media = (member.get("formats") or [member])[0].get("url") or member.get("id")
        identity = _site_id(member) or _digest(_unsigned(str(media)))
    return Entry(identity, f"{page}{_PART}{identity}", title)


def _site_id(info: Info) -> str | None:
    is_link = info.get("_type") in ("url", "url_transparent")
    site = info.get("ie_key" if is_link else "extractor_key")
    # On any other page yt-dlp takes the file's name for an id, which is not unique.
    if site in (None, "Generic", "HTML5MediaEmbed") or not info.get("id"):
        return None
    return (
        f"{site.lower()}-{info['id']}" if re.fullmatch(r"[\w.-]{1,64}", str(info["id"])) else None
    )


def _unsigned(url: str) -> str:
    """Without the parts that change from one visit to the next."""
    parts = urlsplit(url)
    query = [pair for pair in parse_qsl(parts.query) if not _SIGNATURE.search(pair[0])]
    part = parts.fragment if _PART in url else ""
    return f"{parts.netloc.rpartition('@')[2]}{parts.path} {sorted(query)} {part}"


def _digest(text: str) -> str:
    return "url-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
