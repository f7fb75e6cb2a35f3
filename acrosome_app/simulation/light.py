"""Turn a slide into the picture that each kind of optics gives."""

import numpy as np
from scipy import ndimage as ndi

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.optics import Optics
from acrosome_app.simulation.cells import rim_breaks
from acrosome_app.simulation.microscope import Microscope
from acrosome_app.simulation.slide import Slide


def photograph(slide: Slide, scope: Microscope, rng: np.random.Generator) -> Array:
    """The field as (height, width, 3) bytes."""
    if scope.optics is Optics.FLUORESCENCE:
        glow = 0.04 * slide.tails + 0.25 * slide.debris
        for head in slide.heads:
            level = 0.6 * rng.uniform(0.75, 1.15) * scope.contrast
            glow[head.window] += level * head.body * (1 - 0.25 * head.front + 0.02 * head.mottle)
        return _fluorescent(glow, scope, rng)
    if scope.optics is Optics.STAINED:
        density = _blur(_stain_density(slide, scope, rng), scope, rng)
        light = np.exp(-density[..., None] * np.array(scope.dye, np.float32))
    else:
        change = _blur(_phase_change(slide, scope, rng), scope, rng)
        change = -1.5 * change if scope.bright else change
        # Green is in focus where red and blue are displaced: purple fringes at edges.
        shift = round(scope.fringe * scope.head_length_px)
        light = 1 + np.dstack([np.roll(change, shift, 0), change, np.roll(change, shift, (0, 1))])
    lamp = np.array(scope.lamp, np.float32) * (0.7 if scope.bright else 1)
    return _record(light * lamp * _illumination(scope, rng)[..., None], scope, rng)


def photograph_acrosome_stain(
    slide: Slide,
    scope: Microscope,
    rng: np.random.Generator,
    *,
    marks_damaged: bool,
    shift_px: tuple[float, float],
) -> Array:
    """The same field under a lectin stain that lights one class's acrosomes; shift is x, y."""
    glow = 0.1 * slide.debris
    for head, true in zip(slide.heads, slide.truth, strict=False):
        lit = true.cell.damaged == marks_damaged
        level = rng.lognormal(np.log(0.55 if lit else 0.04), 0.3 if lit else 0.5)
        glow[head.window] += head.body * (0.03 + level * head.front)
    return _fluorescent(ndi.shift(glow, shift_px[::-1], order=1), scope, rng)


def _stain_density(slide: Slide, scope: Microscope, rng: np.random.Generator) -> Array:
    density = rng.uniform(0.7, 1.1) * slide.tails + slide.debris
    for head in slide.heads:
        acrosome = rng.uniform(0.88, 1.18) * (1 - 0.72 * head.loss)
        own = head.body * (1 + head.front * (acrosome - 1)) + 0.05 * head.mottle
        own += rng.uniform(0, 0.25) * head.equator + 0.42 * head.veil
        own += rng.uniform(0.1, 0.5) * head.rim * (1 - head.front * min(1, 1.2 * head.loss))
        own += 0.75 * scope.ridge * head.ridge
        density[head.window] += 0.48 * rng.uniform(0.8, 1.2) * own
    return density * scope.contrast


def _phase_change(slide: Slide, scope: Microscope, rng: np.random.Generator) -> Array:
    """Brightness relative to the background, less 1."""
    dark = rng.uniform(0.27, 0.42) * slide.tails + 0.35 * slide.debris
    matter = np.maximum(slide.tails, slide.debris)
    source = 1.2 * matter
    for head in slide.heads:
        thinning = 1 - 0.6 * head.loss * head.front
        inside = rng.uniform(0.02, 0.12) + scope.solid * 0.4
        own = inside * head.body * thinning * (1 + rng.uniform(0, 0.5) * (0.5 - head.front))
        breaks = rim_breaks(head.body.shape, scope.head_length_px, rng)
        own += rng.uniform(0.32, 0.46) * (1 - 0.77 * scope.solid) * head.rim * breaks * thinning
        own += 0.3 * scope.ridge * head.ridge + 0.13 * head.veil
        own += 0.012 * head.mottle + rng.uniform(-0.02, 0.04) * head.equator
        dark[head.window] = np.minimum(dark[head.window] + own, 0.8)
        matter[head.window] = np.maximum(matter[head.window], head.body)
        matter[head.window] += 0.6 * np.minimum(head.veil, 1) * (1 - matter[head.window])
        source[head.window] += head.body * thinning * (0.75 + 0.25 * breaks) + 0.25 * head.veil
    spread = ndi.gaussian_filter(source, rng.uniform(0.06, 0.1) * scope.head_length_px, truncate=3)
    halo = 3.8 * scope.halo * (1 - 0.6 * scope.solid) * np.minimum(spread, 0.48) * (1 - matter)
    return (halo - dark) * scope.contrast


def _blur(image: Array, scope: Microscope, rng: np.random.Generator) -> Array:
    return ndi.gaussian_filter(image, scope.blur * scope.head_length_px * rng.uniform(0.85, 1.2))


def _illumination(scope: Microscope, rng: np.random.Generator) -> Array:
    """An off-centre lamp, and the soft shadows of dust on the sensor."""
    x, y = (np.linspace(-1, 1, side, dtype=np.float32) for side in scope.size_px)

    def spot(radius: float, reach: float) -> Array:
        cx, cy = rng.uniform(-reach, reach, 2).tolist()
        aspect = len(y) / len(x)
        return np.outer(
            np.exp(-(((y - cy) * aspect / radius) ** 2)), np.exp(-(((x - cx) / radius) ** 2))
        )

    light = 1 - scope.unevenness * (1 - spot(1.2, 0.5))
    for _ in range(rng.poisson(3)):
        light *= 1 - rng.uniform(0.03, 0.2) * spot(rng.uniform(0.008, 0.03), 1)
    return light


def _fluorescent(glow: Array, scope: Microscope, rng: np.random.Generator) -> Array:
    light = (_blur(glow, scope, rng) + 0.08) * _illumination(scope, rng)
    return _record(light[..., None] * np.array(scope.dye, np.float32), scope, rng)


def _record(light: Array, scope: Microscope, rng: np.random.Generator) -> Array:
    grain = rng.standard_normal((*light.shape[:2], 1), np.float32)
    return (np.clip(light + scope.noise * grain, 0, 1) * 255 + 0.5).astype(np.uint8)
