"""Places that hold a head's worth of matter which no outline accounts for."""

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.imaging.detection.ellipses import Ellipses
from acrosome_app.imaging.resampling import interpolate_at

_DIRECTIONS = np.exp(2j * np.pi * np.arange(8) / 8)
_SHIFT_LENGTHS = 0.3
"""A seed is moved this far in each direction: most of the way from a head's end to its centre."""
_LEAST_CONTRAST = 0.55
"""As a share of a typical head's. A tail or a speck fills too little of a head's ellipse."""
_MOST_ACCOUNTED_FOR = 0.45
"""A place with this share inside other outlines is taken for one of them, not for a neighbour."""
_MOST_MISSED = 60
"""More than this is a busy picture, not a few difficult heads."""

# Radii are shares of the way from an ellipse's centre to its rim.
_INSIDE_RADIUS = 0.7
_OUTSIDE_RADIUS = 1.35  # both keep clear of the edge, since a seed fits only roughly
_INSIDE_QUANTILE = 0.3  # low, so that matter must lie most of the way round
_OUTSIDE_QUANTILE = 0.4  # low, so that a neighbour on one side does not count
_FULLNESS_RAY_STRIDE = 3
_RIM_RADIUS = 0.8
_RIM_QUANTILE = 0.7  # the darker stretches of a hollow head's ring
_FILLING_RADII = (0.4, 0.8)  # two rings of points stand in for an ellipse's area
_FILLING_RAY_STRIDE = 6


def missed_heads(signal: Array, candidates: Ellipses, known: Ellipses, typical: float) -> Ellipses:
    """The fullest of `candidates` that lie clear of `known` shapes and of each other.

    `typical` is the `typical_fullness` of the field's own heads.
    """
    fullness = _fullness(signal, candidates)
    full_enough = np.count_nonzero(fullness > _LEAST_CONTRAST * typical)
    order = np.argsort(-fullness)[:full_enough]
    order = order[_covered(candidates[order], known) < _MOST_ACCOUNTED_FOR]
    chosen: list[int] = []
    while len(order) and len(chosen) < _MOST_MISSED:
        chosen.append(order[0])
        clear = _covered(candidates[order], candidates[order[:1]]) < _MOST_ACCOUNTED_FOR
        order = order[clear]
    return candidates[np.array(chosen, int)]


def clear_of(seeds: Ellipses, known: Ellipses) -> Ellipses:
    """The seeds that no `known` shape accounts for."""
    return seeds[_covered(seeds, known) < _MOST_ACCOUNTED_FOR]


def typical_fullness(signal: Array, heads: Ellipses) -> float:
    """How far these heads stand out, in the signal's units.

    A phase-contrast head may be all but hollow, so its darkest parts set a floor.
    """
    rims = interpolate_at(signal, heads.centre[:, None] + _RIM_RADIUS * heads.spokes())
    return float(max(np.median(_fullness(signal, heads)), np.quantile(rims, _RIM_QUANTILE)))


def _fullness(signal: Array, shapes: Ellipses) -> Array:
    """How far most of each ellipse's rim stands above most of what lies around it."""
    spokes = shapes.spokes()[:, ::_FULLNESS_RAY_STRIDE]

    def level(radius: float, share: float) -> Array:
        ring = interpolate_at(signal, shapes.centre[:, None] + radius * spokes)
        return np.quantile(ring, share, axis=1)

    return level(_INSIDE_RADIUS, _INSIDE_QUANTILE) - level(_OUTSIDE_RADIUS, _OUTSIDE_QUANTILE)


def around(seeds: Ellipses) -> Ellipses:
    """Seeds that reach out from these on every side.

    A seed sits on the darkest spot, which may be a neck or a place where two heads overlap.
    """
    headings = (seeds.heading[:, None] * _DIRECTIONS).ravel()
    lengths = np.repeat(seeds.length, len(_DIRECTIONS))
    centres = np.repeat(seeds.centre, len(_DIRECTIONS))
    moved = Ellipses.typical(centres + _SHIFT_LENGTHS * lengths * headings, headings, lengths)
    return Ellipses.joined(seeds, moved)


def _covered(shapes: Ellipses, others: Ellipses) -> Array:
    """The share of each shape that lies in any of the others."""
    spokes = shapes.spokes()[:, ::_FILLING_RAY_STRIDE]
    fillings = shapes.centre[:, None] + np.hstack([radius * spokes for radius in _FILLING_RADII])
    distances = abs(shapes.centre[:, None] - others.centre)
    shape, other = np.nonzero(distances < (shapes.length[:, None] + others.length) / 2)
    inside = np.zeros(fillings.shape, bool)
    np.logical_or.at(inside, shape, others[other].radius_of(fillings[shape]) < 1)
    return inside.mean(1)
