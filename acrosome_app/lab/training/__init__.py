"""A laboratory's own models: labels, training, validation and the watch on them."""
