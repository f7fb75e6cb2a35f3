"""Acrosome QC: the share of damaged acrosomes in a semen sample, from microscope images."""

__version__ = "1.0.0"
PRODUCT_NAME = "Acrosome QC"
