"""One parser for each family of text formats."""
