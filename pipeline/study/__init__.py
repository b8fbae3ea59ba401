"""A blind study: people rate machine and human summaries without knowing which is which."""

from vidgist.study.building import build
from vidgist.study.results import Results, score

__all__ = ["Results", "build", "score"]
