"""A laboratory's work, with a folder for each feature."""
