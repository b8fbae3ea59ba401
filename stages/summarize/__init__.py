"""Summaries: an overview, key points with their times, and chapters."""

from vidgist.stages.summarize.summarizers import (
    DEFAULT_SUMMARIZER,
    SUMMARIZERS,
    check_summarizer,
    summarize,
)

__all__ = ["DEFAULT_SUMMARIZER", "SUMMARIZERS", "check_summarizer", "summarize"]
