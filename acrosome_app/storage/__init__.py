"""Everything that is read from or kept on disk."""
