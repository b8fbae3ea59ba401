"""Reads captions and transcripts in any supported format, which is told from the content."""

import csv
import re
import zipfile
import zlib
from xml.etree.ElementTree import ParseError

from vidgist.stages.core.errors import InputError
from vidgist.stages.core.transcript import Transcript
from vidgist.stages.ingest.assemble import assemble
from vidgist.stages.ingest.formats import json_captions, prose, subtitles, tables, xml_captions
from vidgist.stages.ingest.language import checked_for_english
from vidgist.stages.ingest.markup import normalized
from vidgist.stages.ingest.options import MAX_TEXT_BYTES

_WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
# English is written in these. Given all code pages, detection misreads a lone accent or quote.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_UNSUPPORTED = {
    "a PDF": r"%PDF-",
    "an RTF document": r"\{\\rtf",
    "a playlist": r"#EXTM3U|ffconcat version|\[playlist\]",
    "a SAMI caption file": r"(?i:<SAMI>)",
    "a caption file timed in frames": r"\{\d+\}\{\d*\}|Scenarist_SCC",
    "a Git LFS pointer": r"version https://git-lfs",
}


def read_text(text: str) -> Transcript:
    """Parse captions, a transcript or plain text. Raises LanguageError unless it is English."""
    check_size(len(text))
    text = normalized(text).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise InputError("The input is empty.")
    _refuse_unsupported(text)
    text = _unwrapped(text)
    transcript = _parse(text)
    if not transcript.sentences:
        raise InputError("The text holds no speech.")
    return checked_for_english(transcript)


def read_bytes(data: bytes) -> Transcript:
    check_size(len(data))
    if data.startswith(b"PK\x03\x04"):
        try:
            return read_text(xml_captions.docx_text(data))
        except (zipfile.BadZipFile, zlib.error, ParseError, RuntimeError, EOFError, ValueError):
            raise InputError("The Word document is corrupt or cut off.") from None
    _refuse_unsupported(data[:100].decode("latin-1"))
    return read_text(decode_text(data))


def decode_text(data: bytes) -> str:
    return data.decode(text_encoding(data)).removeprefix("\ufeff")


def text_encoding(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if best is None:
        raise InputError(
            "The input is not audio, video or text that can be read. Save text as UTF-8."
        )
    return "utf_8" if best.encoding == "ascii" else best.encoding  # More may follow the sample.


def check_size(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise InputError(f"The text is larger than the limit of {MAX_TEXT_BYTES // 10**6} MB.")


def _refuse_unsupported(text: str) -> None:
    for kind, opening in _UNSUPPORTED.items():
        if re.match(rf"\s*(?:{opening})", text):
            raise InputError(f"This is {kind}, which is not supported.")


def _unwrapped(text: str) -> str:
    """Without a Markdown fence around it, or comments above JSON. Line numbers stay the same."""
    if fenced := re.fullmatch(r"(?s)(\s*)```\w*(\n.*)\n```", text.rstrip()):
        text = fenced[1] + fenced[2]
    comments = re.match(r"(?:\s*+(?://|#).*\n)+", text)
    if comments and json_captions.is_json(text[comments.end() :]):
        return "\n" * comments[0].count("\n") + text[comments.end() :]
    return text


def _parse(text: str) -> Transcript:
    if json_captions.is_json(text):
        kind, parse = "JSON", None
    elif xml_captions.is_xml(text):
        kind, parse = "XML", xml_captions.parse_xml
    elif subtitles.is_substation(text):
        kind, parse = "ASS file", subtitles.parse_substation
    elif tables.is_table(text):
        kind, parse = "table", tables.parse_table
    elif subtitles.is_subtitles(text):
        return Transcript(assemble(subtitles.parse_subtitles(text)))
    else:
        return Transcript(assemble(prose.parse_prose(text)))
    try:
        return Transcript(assemble(parse(text))) if parse else json_captions.parse_json(text)
    except (ParseError, csv.Error, *_WRONG_SHAPE) as error:
        # The error's own message may quote the text, and with it a name.
        line = getattr(error, "lineno", None) or getattr(error, "position", [None])[0]
        cause = (
            f"corrupt or cut off at line {line}"
            if line
            else "corrupt: a time or a text is missing or unreadable"
        )
        raise InputError(f"The {kind} is {cause}.") from None
