"""Streams texts and their summaries from the files that corpora come in."""

from vidgist.corpora.overlap import HeldOut, fingerprint
from vidgist.corpora.reading import read_corpus
from vidgist.corpora.records import BadRow, Pair
from vidgist.corpora.spelling import plain

__all__ = ["BadRow", "HeldOut", "Pair", "fingerprint", "plain", "read_corpus"]
