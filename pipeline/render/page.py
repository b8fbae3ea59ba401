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
from vidgist.result import Result
from vidgist.stages.core.spelling import MASK
from vidgist.stages.core.transcript import Chapter, Point, Sentence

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


def page(result: Result) -> str:
    sentences = result.transcript.sentences
    chapters = (result.summary.chapters if result.summary else ()) or result.transcript.chapters
    markup = _template().render(
        result=result,
        title=result.title or ("Summary" if result.summary else "Transcript"),
        duration=max((sentence.end or 0.0 for sentence in sentences), default=0.0),
        chapters=chapters,
        paragraphs=_numbered(sentences),
        locate=_locator(sentences),
        link=partial(link, result.url),
    )
    return markup + "\n"


def _numbered(sentences: Sequence[Sentence]) -> list[tuple[int, list[Sentence]]]:
    """Each paragraph with the index of its first sentence."""
    numbered, first = [], 0
    for paragraph in paragraphs(sentences):
        numbered.append((first, paragraph))
        first += len(paragraph)
    return numbered


def _locator(sentences: Sequence[Sentence]) -> Callable[[Point | Chapter], int]:
    """Finds the sentence that a point or chapter comes from: by its time, else by its words."""
    timed = sorted((s.start, index) for index, s in enumerate(sentences) if s.start is not None)
    vocabularies = [] if timed else [_vocabulary(sentence.text) for sentence in sentences]

    def locate(item: Point | Chapter) -> int:
        if timed:
            # Stored times are rounded to the millisecond.
            position = bisect_right(timed, (item.start or 0.0) + 0.001, key=lambda pair: pair[0])
            return timed[max(position - 1, 0)][1]
        wanted = _vocabulary(item.text)
        matches = [(len(wanted & words), -len(words)) for words in vocabularies]
        return matches.index(max(matches)) if matches else 0

    return locate


def _vocabulary(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
