"""A video in, an anonymized summary out."""
