"""Scores summaries against references, beside the baselines that put a score in scale."""
