"""From scores and calls to readings, a verdict and the next step. No disk and no Qt."""
