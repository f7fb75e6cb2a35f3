"""From pixels to outlined, upright, described heads. Arrays in, arrays out."""
