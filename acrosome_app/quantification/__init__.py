"""From classifier scores to the share of each class. Label 0 is intact."""

from acrosome_app.quantification.base import Estimate, Quantifier
from acrosome_app.quantification.classify_and_count import AC, CC, MS, PP
from acrosome_app.quantification.graded import GradedHDy
from acrosome_app.quantification.guided import GuidedCount
from acrosome_app.quantification.hellinger import HDx, HDy

__all__ = [
    "AC",
    "CC",
    "MS",
    "PP",
    "Estimate",
    "GradedHDy",
    "GuidedCount",
    "HDx",
    "HDy",
    "Quantifier",
]
