"""How sure the soft-binned HDy is: counting, the classifier, the reference and the slide."""

import math

import numpy as np
from scipy.special import stdtrit

from acrosome_app.domain.arrays import Array

Z95 = 1.959964
_KNOTS = np.linspace(0, 1, 51)
"""The prevalences at which the classifier's noise is worked out. It changes slowly between them."""
_GRID = np.linspace(0, 1, 401)
_LEAST_SHARE = 0.03
"""Below it the weights would rest on the reference's few strays, and promise too little noise."""
_FEWEST_SLIDES_WITH_BOTH_CLASSES = 3
_MOST_WIDENING_FOR_FEW_FIELDS = 3.0
_DEGREES_OF_ONE_SLIDE, _DEGREES_PER_SLIDE = 0.8, 0.35
"""Scores saturate, so slides' errors are skewed, and each tells less of their variance than a
normal one would. With a whole degree of freedom each, unlike slides cover under 90%."""
_HIDDEN_STANDARD_ERRORS = 0.3
"""With few heads on each slide, chance can hide a real difference between slides."""


class Uncertainty:
    """A score test of each prevalence p against the estimate, inverted to give an interval.

    Near p, HDy is the mean of one value for each head, which averages 0 over intact heads and 1
    over damaged ones. With v and n for each reference class's variance and size, and N heads,

        V = [p (1-p) + (1-p) v0 + p v1] / N + (1-p)^2 v0 / n0 + p^2 v1 / n1 + S.

    S is the variance between the reference's animals or slides, since the sample is a new one.
    """

    def __init__(self, bins: Array, damaged: Array, groups: Array | None = None) -> None:
        """`bins` are the reference heads' `soft_bins`."""
        self._intact, self._damaged = bins[~damaged].mean(0), bins[damaged].mean(0)
        values = np.column_stack([self.head_values(bins, p) for p in _KNOTS])
        self._noise, self._floor = np.zeros((2, len(_KNOTS)))
        for members, share in ((~damaged, 1 - _KNOTS), (damaged, _KNOTS)):
            # One unseen mistake is allowed for: a small reference that shows none proves little.
            noise = values[members].var(0) + 1 / (members.sum() + 2)
            self._noise += share * noise
            self._floor += share**2 * noise / members.sum()
        if groups is not None:
            self._floor += _between_slides(values, damaged, groups)
        if np.allclose(self._intact, self._damaged):
            self._floor += 1  # the scores say nothing, so any prevalence is possible

    def allow_for(self, variance: float) -> None:
        """Promise no less error on a new slide than this, which whole samples have shown."""
        self._floor = np.maximum(self._floor, variance)

    def head_values(self, bins: Array, prevalence: float) -> Array:
        """Each head's part in the estimate, for a sample of about this prevalence."""
        share = min(max(prevalence, _LEAST_SHARE), 1 - _LEAST_SHARE)
        gap = self._damaged - self._intact
        weights = gap / np.maximum(self._intact + share * gap, 1e-12)
        return (bins - self._intact) @ weights / max(gap @ weights, 1e-12)

    def variance(self, prevalence: float, heads: float, *, doubt: float = 1) -> float:
        """V. `doubt` is the share of the classifier's part that is left after a review."""
        return float(self._variances(np.array(prevalence), heads, doubt))

    def interval(
        self, centre: float, heads: float, *, doubt: float = 1, z: float = Z95
    ) -> tuple[float, float]:
        """With no doubt left it is Wilson's interval for a count."""
        above = int(_GRID.searchsorted(centre))
        places = np.concatenate([_GRID[:above], [centre], _GRID[above:]])
        excess = abs(places - centre) - z * np.sqrt(self._variances(places, heads, doubt))
        low = _first_rejected(places[above::-1], excess[above::-1])
        return low, _first_rejected(places[above:], excess[above:])

    def heads_to_settle(
        self, prevalence: float, limit: float, *, doubt: float = 1, z: float = Z95
    ) -> float:
        """Independent heads at which the interval would leave `limit`; infinite if never."""
        floor = self.variance(limit, math.inf, doubt=doubt)
        room = ((prevalence - limit) / z) ** 2 - floor
        return (self.variance(limit, 1, doubt=doubt) - floor) / room if room > 0 else math.inf

    def _variances(self, prevalences: Array, heads: float, doubt: float) -> Array:
        classifier = np.interp(prevalences, _KNOTS, self._noise / heads + self._floor)
        return prevalences * (1 - prevalences) / heads + doubt * classifier


def _first_rejected(outwards: Array, excess: Array) -> float:
    """Where `excess` first rises through zero, or else the last place."""
    beyond = int((excess > 0).argmax())
    if not beyond:
        return float(outwards[-1])
    crossing = slice(beyond - 1, beyond + 1)
    return float(np.interp(0, excess[crossing], outwards[crossing]))


def count_interval(
    share: float, heads: float, *, z: float = Z95, saving: float = 0
) -> tuple[float, float]:
    """Wilson's interval for a count by eye, less a `saving` in variance from an even draw."""
    variance = max(share * (1 - share) / heads - saving, 0)
    pull = z**2 / heads
    reach = pull + math.sqrt(pull**2 + 4 * z**2 * variance)
    return 2 * share**2 / (2 * share + reach), 1 - 2 * (1 - share) ** 2 / (2 * (1 - share) + reach)


def design_effect(values: Array, fields: Array) -> float:
    """How many times the variance of the mean grows because heads of one field are alike."""
    field = np.unique(fields, return_inverse=True)[1]
    count, residuals = field.max() + 1, values - values.mean()
    if count < 2 or residuals.std() < 1e-9:
        return 1.0
    shares = np.bincount(field) / len(values)
    between = (np.bincount(field, residuals) ** 2).sum() / (1 - (shares**2).sum())
    ratio = float(between / (residuals**2).sum())
    if ratio <= 1:
        return 1.0
    widening = min(_student_widening(count - 1), _MOST_WIDENING_FOR_FEW_FIELDS)
    return min(1 + (ratio - 1) * widening, float(len(values)))


def _student_widening(degrees: float) -> float:
    """For a variance that is itself estimated from few groups."""
    return (student_95(degrees) / Z95) ** 2


def _widening_for_a_new_slide(slides: int) -> float:
    """The mean and the variance of slides are both known only from these few."""
    degrees = _DEGREES_OF_ONE_SLIDE + _DEGREES_PER_SLIDE * (slides - 1)
    return (1 + 1 / slides) * _student_widening(degrees)


def student_95(degrees: float) -> float:
    """The size that Student's t stays within 95 times in 100."""
    return float(stdtrit(degrees, 0.975))


def variance_between_slides(errors: Array, groups: Array) -> Array:
    """For each column of the heads' errors, how its mean may differ on a new slide."""
    slide = np.unique(groups, return_inverse=True)[1]
    if (count := int(slide.max()) + 1) < 2:
        return np.zeros(errors.shape[1])
    return _slide_means(errors, slide, count)[2] * _widening_for_a_new_slide(count)


def _between_slides(values: Array, damaged: Array, groups: Array) -> Array:
    """S at each knot, from (heads, knots) values. A slide tends to shift both classes together."""
    slide = np.unique(groups, return_inverse=True)[1]
    count = int(slide.max()) + 1
    if count < 2:
        return np.zeros(len(_KNOTS))
    (sizes0, means0, variance0), (sizes1, means1, variance1) = (
        _slide_means(values[members], slide[members], count) for members in (~damaged, damaged)
    )
    covariance = largest = np.sqrt(variance0 * variance1)
    both = (sizes0 > 0) & (sizes1 > 0)
    if both.sum() >= _FEWEST_SLIDES_WITH_BOTH_CLASSES:
        products = (means0[both] - means0[both].mean(0)) * (means1[both] - means1[both].mean(0))
        covariance = np.clip(products.sum(0) / (both.sum() - 1), -largest, largest)
    p = _KNOTS
    variance = (1 - p) ** 2 * variance0 + p**2 * variance1 + 2 * p * (1 - p) * covariance
    return variance * _widening_for_a_new_slide(count)


def _slide_means(values: Array, slide: Array, count: int) -> tuple[Array, Array, Array]:
    """Each slide's size and mean, and the variance of true means by analysis of variance."""
    sizes = np.bincount(slide, minlength=count)
    sums = np.column_stack([np.bincount(slide, column, count) for column in values.T])
    means, present = sums / np.maximum(sizes, 1)[:, None], np.count_nonzero(sizes)
    if not 1 < present < len(values):
        return sizes, means, np.zeros(values.shape[1])
    within = ((values - means[slide]) ** 2).sum(0) / (len(values) - present)
    excess = sizes @ (means - values.mean(0)) ** 2 - (present - 1) * within
    hidden = _HIDDEN_STANDARD_ERRORS * math.sqrt(2 * (present - 1)) * within
    heads = len(values) - sizes @ sizes / len(values)
    return sizes, means, (np.maximum(excess, 0) + hidden) / heads
