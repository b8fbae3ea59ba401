"""One self-contained web page: summary, chapter timeline and a searchable transcript."""

import base64
import hashlib
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from vidgist.render.common import clock, link, paragraphs, printable
from vidgist.render.outline import STEPS, for_reading, lists_of
from vidgist.result import Result
from vidgist.stages.core.spelling import MASK
from vidgist.stages.core.transcript import Chapter, Point, Seconds, Sentence

_AT_MASKS = re.compile(f"({MASK.pattern})")


@cache
def _template() -> Template:
    """Compiling takes far longer than rendering, and a batch renders thousands."""
    template, style, script = (
        files(__package__).joinpath(f"page.{suffix}").read_text("utf-8")
        for suffix in ("html", "css", "js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        clock=clock,
        printable=printable,
        split_at_masks=lambda text: _AT_MASKS.split(printable(text)),
    )
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    assets = {"style": style, "script": script, "script_hash": script_hash}
    return environment.from_string(template, assets)


def page(result: Result, sound: bytes | None = None) -> str:
    sentences = result.transcript.sentences
    summary = result.summary and for_reading(result.summary)
    markup = _template().render(
        result=result,
        summary=summary,
        title=result.title or ("Summary" if summary else "Transcript"),
        duration=max((sentence.end or 0.0 for sentence in sentences), default=0.0),
        lists=lists_of(summary, result.query) if summary else {},
        numbered=STEPS,
        chapters=(summary.chapters if summary else ()) or result.transcript.chapters,
        paragraphs=_numbered(sentences),
        locate=_locator(sentences),
        link=partial(link, result.url),
        sound=sound and base64.b64encode(sound).decode(),
    )
    return markup + "\n"


def _numbered(sentences: Sequence[Sentence]) -> list[tuple[int, list[Sentence]]]:
    """Each paragraph with the index of its first sentence."""
    numbered, first = [], 0
    for paragraph in paragraphs(sentences):
        numbered.append((first, paragraph))
        first += len(paragraph)
    return numbered


def _locator(sentences: Sequence[Sentence]) -> Callable[[Point | Chapter], tuple[int, int]]:
    """Finds the first and last sentence behind a point or chapter: by time, else by its words."""
    timed = sorted((s.start, index) for index, s in enumerate(sentences) if s.start is not None)
    vocabularies = [] if timed else [_vocabulary(sentence.text) for sentence in sentences]

    def spoken_at(time: Seconds) -> int:
        return timed[max(bisect_right(timed, time, key=lambda pair: pair[0]) - 1, 0)][1]

    @cache
    def locate(item: Point | Chapter) -> tuple[int, int]:
        if timed:
            # Stored times are rounded to the millisecond.
            first = spoken_at((item.start or 0.0) + 0.001)
            return first, max(spoken_at((item.end or 0.0) - 0.002), first)
        wanted = _vocabulary(item.text or getattr(item, "title", ""))
        matches = [(len(wanted & words), -len(words)) for words in vocabularies]
        best = matches.index(max(matches)) if matches else 0
        return best, best

    return locate


def _vocabulary(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
