"""Plain text and Markdown."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from vidgist.render.common import clock, link
from vidgist.render.outline import Entry, outline
from vidgist.result import Result
from vidgist.stages.core.transcript import Seconds

# Brackets stay readable, as in [Person 1], unless what follows would make them a link.
_MARKUP = re.compile(r"[\\`*_<>|~$#]|&(?=#?\w+;)|(?<=\])[(\[:]|\[(?=[!^\[]|[ xX]\])")
_BLOCK_START = re.compile(r"^(\d{0,9})((?<=\d)[.)](?!\S)|(?<!\d)[-+=])")


def text(result: Result) -> str:
    """Without a summary, just the words and who spoke them, so that it can be read back in."""
    document = outline(result)
    blocks = [document.title] if document.title and result.summary else []
    blocks += [_plain(entry) for entry in document.body]
    blocks += said_at(map(clock, document.sources))
    for heading, entries in document.lists.items():
        blocks.append("\n".join([heading, *map(_listed, entries)]))
    return "\n\n".join(blocks) + "\n"


def markdown(result: Result) -> str:
    document = outline(result)
    blocks = [f"# {escape(document.title)}"] if document.title else []
    blocks += [f"> {escape(warning)}" for warning in result.warnings]
    blocks += [_marked(entry, result.url) for entry in document.body]
    blocks += said_at(timestamp(result.url, start) for start in document.sources)
    for heading, entries in document.lists.items():
        items = (f"{_bullet(entry)} {_marked(entry, result.url)}" for entry in entries)
        blocks += [f"## {heading}", "\n".join(items)]
    return "\n\n".join(blocks) + "\n"


def said_at(times: Iterable[str]) -> list[str]:
    """A line that says where to check the overview, if there are times."""
    listed = ", ".join(dict.fromkeys(times))
    return [f"Said at {listed}"] if listed else []


def _bullet(entry: Entry) -> str:
    return f"{entry.number}." if entry.number else "-"


def _plain(entry: Entry) -> str:
    return ": ".join(filter(None, (entry.lead, entry.text)))


def _listed(entry: Entry) -> str:
    time = "" if entry.start is None else f"[{clock(entry.start)}] "
    return f"{_bullet(entry)} {time}{_plain(entry)}"


def timestamp(url: str | None, start: Seconds | None) -> str:
    """A time in Markdown, linked to that moment if there is an address."""
    time = clock(start)
    if time and (address := link(url, start)):
        return f"[{time}]({quote(address, safe='%/:=&?#+,@')})"
    return time and f"`{time}`"


def _marked(entry: Entry, url: str | None) -> str:
    time = timestamp(url, entry.start)
    lead = entry.lead and f"**{escape(entry.lead)}{':' if entry.text else ''}**"
    return " ".join(filter(None, (time, lead, escape(entry.text))))


def escape(text: str) -> str:
    return _BLOCK_START.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
