"""TTML, YouTube's XML captions, and the text of a Word document."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Seconds
from vidgist.stages.ingest.cues import Cue, Piece, clock_seconds, likely_end, seconds
from vidgist.stages.ingest.formats.json_captions import youtube_cues
from vidgist.stages.ingest.markup import one_line, plain
from vidgist.stages.ingest.options import MAX_TEXT_BYTES

_ROOT = re.compile(r"\s*<(?:\?xml|!--|!DOCTYPE|html|(?:\w+:)?tt[\s>]|transcript>|timedtext)", re.I)


def is_xml(text: str) -> bool:
    return bool(_ROOT.match(text))


def parse_xml(text: str) -> list[Cue]:
    if re.search(r"<(?:!DOCTYPE )?html", text[:1000], re.IGNORECASE):
        raise InputError("This is a web page, not a transcript. Give the video's URL instead.")
    root = _parse(text.strip())
    match root.tag:
        case "tt":
            return _Ttml(root).cues()
        case "transcript" | "timedtext":
            return youtube_cues([_youtube_event(e) for e in root.iter() if e.tag in ("text", "p")])
    raise InputError("This XML is not supported: it is neither TTML nor YouTube captions.")


def docx_text(data: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "word/document.xml" not in archive.namelist():
            raise InputError("This is a ZIP archive or an Office file, which is not supported.")
        if archive.getinfo("word/document.xml").file_size > MAX_TEXT_BYTES:
            raise InputError(f"The text is larger than the limit of {MAX_TEXT_BYTES // 10**6} MB.")
        return "".join(_word_text(_parse(archive.read("word/document.xml").decode())))


def _word_text(element: Element) -> Iterator[str]:
    if element.tag == "t":
        yield element.text or ""
    elif element.tag not in ("drawing", "pict", "moveFrom"):  # Teams draws initials as avatars
        for child in element:
            yield from _word_text(child)
        yield {"p": "\n\n", "br": "\n", "tab": " ", "noBreakHyphen": "-"}.get(element.tag, "")


def _parse(text: str) -> Element:
    """The tree with namespaces dropped, since every version of TTML has its own."""
    if "<!ENTITY" in text:
        raise InputError("XML that defines its own entities is not supported.")
    root = fromstring(text.replace("&nbsp;", " "))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
    return root


def _youtube_event(element: Element) -> dict[str, object]:
    """The same event as json3 would give it."""
    if "start" in element.attrib:
        start, duration = (1000 * seconds(element.get(key, 0)) for key in ("start", "dur"))
    else:
        start, duration = (seconds(element.get(key, 0)) for key in ("t", "d"))
    segments: list[dict[str, object]] = [{"utf8": element.text or ""}]
    for child in element:
        text = "\n" if child.tag == "br" else "".join(child.itertext())
        offset = {"tOffsetMs": seconds(child.attrib["t"])} if "t" in child.attrib else {}
        segments.append({"utf8": text + (child.tail or ""), **offset})
    return {"tStartMs": start, "dDurationMs": duration, "segs": segments}


class _Ttml:
    def __init__(self, root: Element) -> None:
        self._root = root
        numerator, denominator = re.split("[ :]", root.get("frameRateMultiplier", "1 1"))
        self._frame = float(denominator) / float(numerator) / float(root.get("frameRate", 30))
        self._tick = 1 / float(root.get("tickRate", 1))
        self._names = {
            agent.get("id"): one_line(agent.findtext("name")) for agent in root.iter("agent")
        }

    def cues(self) -> list[Cue]:
        cues = [
            cue for body in self._root.iter("body") for cue in self._paragraphs(body, 0.0, None)
        ]
        return sorted(cues, key=lambda cue: cue.pieces[0].start or 0.0)

    def _paragraphs(
        self, element: Element, origin: Seconds, limit: Seconds | None
    ) -> Iterator[Cue]:
        start, end = self._span(element, origin, limit)
        if element.tag == "p":
            if end is None:
                end = likely_end("".join(element.itertext()), start)
            pieces = tuple(self._pieces(element, start, end))
            if not any("begin" in span.attrib for span in element.iterfind(".//span")):
                pieces = (Piece("".join(piece.text for piece in pieces), start, end),)
            yield Cue(pieces, self._names.get(element.get("agent")))
        elif element.tag in ("body", "div"):
            for child in element:
                yield from self._paragraphs(child, start, end)

    def _pieces(self, element: Element, start: Seconds, end: Seconds) -> Iterator[Piece]:
        yield Piece(_collapsed(element.text), start, end)
        reached = start
        for child in element:
            if child.tag == "br":
                yield Piece("\n", reached, reached)
            elif child.tag == "span":
                child_start, child_end = self._span(child, start, end)
                reached = child_end if child_end is not None and child.get("begin") else reached
                yield from self._pieces(child, child_start, child_end or end)
            yield Piece(_collapsed(child.tail), reached, end)

    def _span(
        self, element: Element, origin: Seconds, limit: Seconds | None
    ) -> tuple[Seconds, Seconds | None]:
        begin = self._seconds(element.get("begin", "0"))
        # Times count from the parent's start, but many writers give absolute ones instead.
        absolute = (
            "begin" in element.attrib and begin >= origin and (limit is None or begin <= limit)
        )
        base = 0.0 if absolute else origin
        if "end" in element.attrib:
            return base + begin, base + self._seconds(element.attrib["end"])
        if "dur" in element.attrib:
            return base + begin, base + begin + self._seconds(element.attrib["dur"])
        return base + begin, limit

    def _seconds(self, time: str) -> Seconds:
        if offset := re.fullmatch(r"([\d.]+)(h|ms|m|s|f|t)", time.strip()):
            units = {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": self._frame, "t": self._tick}
            return seconds(float(offset[1]) * units[offset[2]])
        if time.count(":") == 3:
            clock, _, frames = time.rpartition(":")
            return seconds(clock_seconds(clock) + float(frames) * self._frame)
        return clock_seconds(time)


def _collapsed(text: str | None) -> str:
    return re.sub(r"\s+", " ", plain(text or ""))
