"""A summary of many recordings as a whole."""
