"""Small dialogs, each for one task."""
