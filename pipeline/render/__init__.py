"""A result as text, in each output format."""

from vidgist.render.formats import FORMATS, render

__all__ = ["FORMATS", "render"]
