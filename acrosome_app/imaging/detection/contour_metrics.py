"""What the image says for and against each outline being a sperm head."""

from dataclasses import dataclass, fields

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.imaging.detection.ellipses import RAYS, Ellipses
from acrosome_app.imaging.detection.outlines import Outlines
from acrosome_app.imaging.resampling import interpolate_at

_FULL_SUPPORT_STEPS = 0.4
"""A fall of this share of the median one is a whole edge, so that a pale front is not a gap."""

# Where the signal is read, in radii of the head: 0 is its centre and 1 its outline.
_INTERIOR_RADII = (0.15, 0.45, 0.7)  # clear of the blurred edge
_INTERIOR_RAY_STRIDE = len(_INTERIOR_RADII)  # so that the interior has RAYS points in all
_RIM_RADIUS = 0.93  # on the thin ring that phase contrast leaves of a head
_SURROUNDINGS_RADIUS = 1.6  # well outside the edge
_SURROUNDINGS_RAY_STRIDE = 2
_SURROUNDINGS_QUANTILE = 0.7  # a tail or one neighbour covers too few rays to reach it

# A tail is sought along a fan of straight lines from each end. Distances are in head lengths.
_TAIL_STARTS = 0.46 + np.array([-0.06j, 0, 0.06j])  # just inside the end, on and beside the axis
_TAIL_FAN = np.exp(1j * np.radians(np.linspace(-60, 60, 13)))
_TAIL_FAN_WEIGHTS = 0.5 + 0.5 * _TAIL_FAN.real  # a tail usually continues the head's axis
_TAIL_STEPS = np.linspace(0.12, 0.62, 6)  # the stretch next to the head, which is nearly straight
_TAIL_FLANK_LENGTHS = 0.14  # far enough to each side to miss the midpiece
_WEAKEST_TAIL_STEPS = 4  # only these count, so that a speck on one or two steps is no tail
_MOST_RIDGE_OVER_SIGNAL = 2
"""A line must stand above the background too: the gap between two halos is not a tail."""

_HOLLOW_BODY = 0.7
"""Phase contrast leaves a head hollow. It then counts as standing out by this share of its edge."""


@dataclass(frozen=True)
class ContourMetrics:
    """Each array has a row for each outline. All are shares or ratios but `step` and `body`."""

    step: Array
    """The signal's median fall across the outline."""
    support: Array
    """The share of the outline that lies on an edge."""
    rim: Array
    """How far the inner side of the outline stands above the background, in steps."""
    core: Array
    """The same for the interior."""
    body: Array
    """How far the interior stands above the surroundings, in the signal's units."""
    surroundings: Array
    """The matter that lies just around the outline, over `body`. A head lies on empty slide."""
    patchiness: Array
    """The interior's standard deviation over `body`."""
    irregularity: Array
    """Root-mean-square departure from an ellipse."""
    tails: Array
    """(outlines, 2): contrast, in steps, of the best line that leaves each end."""

    @property
    def tail(self) -> Array:
        """The contrast of the stronger end's line."""
        return self.tails.max(1)

    def __getitem__(self, index: Array) -> "ContourMetrics":
        return ContourMetrics(*(getattr(self, field.name)[index] for field in fields(self)))

    def __add__(self, other: "ContourMetrics") -> "ContourMetrics":
        pairs = ((getattr(self, field.name), getattr(other, field.name)) for field in fields(self))
        return ContourMetrics(*map(np.concatenate, pairs))


@dataclass(frozen=True)
class Measured:
    """Outlines with their ellipses and metrics, so that each is measured once."""

    outlines: Outlines
    shapes: Ellipses
    metrics: ContourMetrics

    @classmethod
    def on(cls, signal: Array, outlines: Outlines) -> "Measured":
        shapes = Ellipses.fitted(outlines.points)
        return cls(outlines, shapes, contour_metrics(signal, outlines, shapes))

    def __getitem__(self, index: Array) -> "Measured":
        return Measured(self.outlines[index], self.shapes[index], self.metrics[index])

    def __add__(self, other: "Measured") -> "Measured":
        shapes = Ellipses.joined(self.shapes, other.shapes)
        return Measured(self.outlines + other.outlines, shapes, self.metrics + other.metrics)


def typical(strengths: Array) -> float:
    """A median that many faint specks cannot drag down."""
    if not len(strengths):
        return 0.0
    ordered = np.sort(strengths)
    weights = np.cumsum(ordered.astype(float) ** 2)
    return float(ordered[weights.searchsorted(weights[-1] / 2)])


def edge_strength(outlines: Outlines) -> tuple[Array, Array]:
    """`ContourMetrics.step` and `ContourMetrics.support`, which cost little."""
    fall = outlines.inside - outlines.outside
    step = np.maximum(np.median(fall, 1), 1e-12)
    return step, np.clip(fall / (_FULL_SUPPORT_STEPS * step[:, None]), 0, 1).mean(1)


def contour_metrics(signal: Array, outlines: Outlines, shapes: Ellipses) -> ContourMetrics:
    """Measure outlines on a flattened signal. `shapes` are the ellipses fitted to them."""
    step, support = edge_strength(outlines)
    centres = shapes.centre[:, None]
    spokes = outlines.points[:, ::_INTERIOR_RAY_STRIDE] - centres
    interior = interpolate_at(signal, centres[..., None] + spokes[..., None] * _INTERIOR_RADII)
    body = np.median(interior.reshape(-1, RAYS), 1) - np.median(outlines.outside, 1)
    body = np.maximum(body, _HOLLOW_BODY * step)
    rim = interpolate_at(signal, centres + _RIM_RADIUS * (outlines.points - centres))
    outwards = _SURROUNDINGS_RADIUS * shapes.spokes()[:, ::_SURROUNDINGS_RAY_STRIDE]
    around = interpolate_at(signal, centres + outwards)
    return ContourMetrics(
        step=step,
        support=support,
        rim=np.median(np.maximum(outlines.inside, rim), 1) / step,
        core=interior.mean((1, 2)) / step,
        body=body,
        surroundings=np.quantile(around, _SURROUNDINGS_QUANTILE, axis=1) / body,
        patchiness=interior.std((1, 2)) / body,
        irregularity=np.sqrt(((shapes.radius_of(outlines.points) - 1) ** 2).mean(1)),
        tails=np.column_stack([_tail(signal, shapes, end) / step for end in (1, -1)]),
    )


def _tail(signal: Array, shapes: Ellipses, end: int) -> Array:
    """The contrast of the strongest unbroken line that starts at one end of each head."""
    axis = end * shapes.heading * shapes.length
    starts = shapes.centre[:, None] + axis[:, None] * _TAIL_STARTS
    rays = (axis[:, None] * _TAIL_FAN)[:, None, :, None]
    line = starts[:, :, None, None] + rays * _TAIL_STEPS
    aside = 1j * _TAIL_FLANK_LENGTHS * rays
    flanks = (interpolate_at(signal, line + aside) + interpolate_at(signal, line - aside)) / 2
    middle = interpolate_at(signal, line)
    ridge = np.minimum(middle - flanks, _MOST_RIDGE_OVER_SIGNAL * middle)
    strength = np.sort(ridge, 3)[..., :_WEAKEST_TAIL_STEPS].mean(3) * _TAIL_FAN_WEIGHTS
    return strength.max((1, 2))
