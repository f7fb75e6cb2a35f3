"""A result as words, charts and files."""
