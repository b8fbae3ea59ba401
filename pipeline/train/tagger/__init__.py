"""Trains the tagger behind punctuation, trimming and anonymization."""
