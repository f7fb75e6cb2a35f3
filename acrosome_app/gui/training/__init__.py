"""Labelling heads, training a model, and the model library."""
