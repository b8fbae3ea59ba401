"""Summaries: an overview, key points with their times, and chapters."""

from vidgist.stages.summarize.summarizers import (
    DEFAULT_SELECTOR,
    DEFAULT_SUMMARIZER,
    SUMMARIZERS,
    check_selector,
    check_summarizer,
    summarize,
)

__all__ = [
    "DEFAULT_SELECTOR",
    "DEFAULT_SUMMARIZER",
    "SUMMARIZERS",
    "check_selector",
    "check_summarizer",
    "summarize",
]
