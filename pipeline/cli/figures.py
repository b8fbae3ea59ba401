"""The output of the commands that print figures."""

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from vidgist.render import FORMATS

if TYPE_CHECKING:
    from vidgist.evaluate.grid import Section

FIGURE_FORMATS = {name: FORMATS[name] for name in ("terminal", "text", "markdown", "json")}

Format = Annotated[
    str | None,
    Option(
        "--format",
        "-f",
        metavar="FORMAT",
        help="One of text, markdown, json. Default: by the suffix of --output, else text.",
    ),
]
Output = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Write here instead of stdout.")
]


def render_figures(data: Mapping[str, Any], sections: Iterable["Section"], format: str) -> str:
    from vidgist.evaluate.grid import lay_out

    if format == "json":
        return json.dumps(data, ensure_ascii=False, indent=2) + "\n"
    return lay_out(sections, markdown=format == "markdown")
