"""The anatomy of one sperm cell, before any optics."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage as ndi
from scipy.special import expit

from acrosome_app.domain.arrays import Array


@dataclass(frozen=True)
class Cell:
    x: float
    y: float
    angle: float
    """Direction of the acrosome, in radians."""
    length_px: float
    width_px: float
    damaged: bool

    def contains(self, points: Array, *, margin: float = 1.0) -> Array:
        """Which of the (n, 2) points lie in the head's ellipse, enlarged by `margin`."""
        along, across = self.local(points[:, 0], points[:, 1])
        return np.hypot(along, across * self.length_px / self.width_px) < margin / 2

    def local(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Image coordinates as head lengths along and across the head."""
        dx, dy = (x - self.x) / self.length_px, (y - self.y) / self.length_px
        cos, sin = float(np.cos(self.angle)), float(np.sin(self.angle))
        return dx * cos + dy * sin, dy * cos - dx * sin

    def rim(self) -> Array:
        turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        flat = self.length_px / 2 * np.cos(turn) + 0.5j * self.width_px * np.sin(turn)
        points = flat * np.exp(1j * self.angle)
        return np.column_stack([self.x + points.real, self.y + points.imag])


@dataclass(frozen=True)
class Anatomy:
    """Maps from about 0 to 1 over a window of the field."""

    window: tuple[slice, slice]
    body: Array
    rim: Array
    front: Array
    """The region that an acrosome covers."""
    equator: Array
    ridge: Array
    veil: Array
    """Swollen or loose acrosomal membrane, mostly outside the body."""
    mottle: Array
    """Zero-mean texture."""
    loss: float
    """How much of the acrosome's contents is gone."""


def _damage(damaged: bool, rng: np.random.Generator) -> tuple[float, float, float]:
    """Grades of ridge loss, content loss and swelling. The classes overlap at low grades."""
    if not damaged:
        grade = rng.beta(1, 10)
        return grade, 0.4 * grade * rng.random(), 0.5 * grade * rng.random()
    grade = 0.2 + 0.8 * rng.beta(4, 1.1)
    kind = rng.random()
    if kind < 0.35:  # the acrosome is gone
        return grade, grade * rng.uniform(0.7, 1), grade * rng.uniform(0, 0.3)
    if kind < 0.8:  # swollen, ragged or loose
        return grade, grade * rng.uniform(0.1, 0.7), grade * rng.uniform(0.5, 1)
    return grade, grade * rng.uniform(0.1, 0.5), grade * rng.uniform(0, 0.4)  # ridge missing


def _smooth_noise(shape: tuple[int, ...], grain_px: float, rng: np.random.Generator) -> Array:
    knots = rng.standard_normal([int(side / grain_px) + 3 for side in shape], np.float32)
    rows, columns = (
        np.exp(-((np.arange(side)[:, None] / grain_px + 1 - np.arange(count)) ** 2) / 0.8)
        for side, count in zip(shape, knots.shape, strict=True)
    )
    return (rows @ knots @ columns.T).astype(np.float32)


def _waves(turn: Array, orders: range, rng: np.random.Generator) -> Array:
    """A random periodic function of unit variance."""
    total = sum(float(rng.normal()) * np.cos(k * turn + rng.uniform(0, 7)) for k in orders)
    return np.asarray(total) * (2 / len(orders)) ** 0.5


def anatomy(cell: Cell, size_px: tuple[int, int], rng: np.random.Generator) -> Anatomy | None:
    """Draw a head's parts, or None if it lies outside the field."""
    reach = 0.85 * cell.length_px
    left, top = max(0, int(cell.x - reach)), max(0, int(cell.y - reach))
    right, bottom = min(size_px[0], int(cell.x + reach)), min(size_px[1], int(cell.y + reach))
    if right <= left or bottom <= top:
        return None
    y, x = np.mgrid[top:bottom, left:right].astype(np.float32)
    along, across = cell.local(x, y)
    ridge_loss, loss, swelling = _damage(cell.damaged, rng)
    soft = max(0.004, 0.25 / cell.length_px)

    taper = 1 - rng.uniform(0.15, 0.35) * np.clip(-2 * along, 0, 1) ** 2
    half_width = cell.width_px / cell.length_px / 2 * taper
    u, v = 2 * along, across / half_width
    power = rng.uniform(2.1, 2.7)
    radius = (np.abs(u) ** power + np.abs(v) ** power) ** (1 / power)
    turn = np.arctan2(v, u)
    apex = expit((np.cos(turn) - rng.uniform(0.45, 0.7)) / 0.1)
    radius *= 1 + 0.012 * _waves(turn, range(2, 5), rng)
    radius *= 1 + 0.03 * swelling * apex * _waves(turn, range(5, 12), rng)
    depth = (1 - radius) * np.hypot(0.5 * np.cos(turn), half_width * np.sin(turn))
    body = expit(depth / soft)

    boundary = rng.uniform(-0.08, 0.1) - rng.uniform(0, 2.5) * across**2
    front = expit((along - boundary) / rng.uniform(0.012, 0.04))
    equator = np.exp(-((((along + 0.07) / 0.14) ** 2 + (v / 0.8) ** 2) ** 2))
    gaps = np.clip(1 - ridge_loss * (1.1 + 0.35 * _waves(turn, range(3, 9), rng)), 0, 1.1)
    ridge = body * apex * gaps * expit((rng.uniform(0.055, 0.1) - depth) / 0.014)

    grain = _smooth_noise(x.shape, 0.07 * cell.length_px, rng)
    lopsided = np.exp(-(((turn - rng.normal(0, 0.35)) / rng.uniform(0.4, 1.1)) ** 2))
    ragged = np.clip(1 + rng.uniform(0.1, 0.5) * _waves(turn, range(4, 14), rng), 0, None)
    beyond = depth + swelling * rng.uniform(0.06, 0.22) * lopsided * ragged
    membrane = 1 + rng.uniform(0, 1) * np.exp(-((beyond / 0.025) ** 2))
    veil = expit(beyond / 0.012) * front * membrane * np.clip(1 + 0.35 * grain, 0, None)
    return Anatomy(
        window=(slice(top, bottom), slice(left, right)),
        body=body,
        rim=body * expit((rng.uniform(0.025, 0.04) - depth) / 0.006),
        front=front,
        equator=equator * body,
        ridge=ridge * rng.uniform(0.75, 1.25),
        veil=veil * (1 - 0.8 * body) * min(1, 2 * swelling) * rng.uniform(0.5, 1.2),
        mottle=grain * body * (rng.uniform(0.5, 1.3) + 1.5 * swelling * front),
        loss=loss,
    )


def rim_breaks(shape: tuple[int, ...], length_px: float, rng: np.random.Generator) -> Array:
    """A map near 1 that drops to 0 in places, where a phase-contrast rim fades out."""
    return expit(3 * (_smooth_noise(shape, 0.2 * length_px, rng) + 1.2))


def tail(cell: Cell, rng: np.random.Generator) -> tuple[Array, Array]:
    """The tail's centre line (points, 2) and its width at each point, in pixels."""
    steps = 70
    step = cell.length_px * rng.uniform(4.2, 5) / steps
    bend = ndi.gaussian_filter1d(rng.normal(0, 0.13, steps), 6) * np.linspace(0.3, 1.5, steps)
    if rng.random() < 0.08:  # coiled
        bend[rng.integers(8, 20) :] = rng.choice([-1, 1]) * rng.uniform(0.14, 0.24)
    heading = cell.angle + np.pi + rng.normal(0, 0.12) + np.cumsum(bend)
    neck = complex(cell.x, cell.y) - 0.48 * cell.length_px * np.exp(1j * cell.angle)
    line = neck + np.concatenate([[0], np.cumsum(step * np.exp(1j * heading[:-1]))])
    widths = np.interp(np.arange(steps), [0, 17, 20, steps], [0.095, 0.085, 0.06, 0.025])
    widths *= rng.uniform(0.85, 1.2)
    if rng.random() < 0.12:  # a cytoplasmic droplet
        widths[rng.choice([2, 17])] = rng.uniform(0.18, 0.27)
    return np.column_stack([line.real, line.imag]), widths * cell.length_px
