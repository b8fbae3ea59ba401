"""Builds regular expressions from readable lists."""

import re


def any_of(alternatives: str) -> str:
    """A group that matches any of the comma-separated patterns, with either kind of apostrophe."""
    parts = (" ".join(part.split()) for part in alternatives.split(","))
    return f"(?:{'|'.join(filter(None, parts))})".replace("'", "['’]")


def any_case(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)
