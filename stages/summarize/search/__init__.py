"""Finds the passages that bear on a question."""

from vidgist.stages.summarize.search.finding import find
from vidgist.stages.summarize.search.found import NOT_COVERED, Found, Hit

__all__ = ["NOT_COVERED", "Found", "Hit", "find"]
