"""Samples, from their images to their signature."""
