"""How the slide has moved between frames, judged on shrunken copies of them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PIL import Image
from scipy import fft
from scipy import ndimage as ndi

from acrosome_app.domain.arrays import Array

_SHORT_SIDE_PX = 240  # coarser frames hide a slight defocus, and finer ones cost time
_WINDOWS_ACROSS = 8
"""Along the short side. Detail is pooled over such a window, which is about a head at 1000x."""
_EMPTY_PERCENTILE = 15  # at least this much of a field is bare slide
_OVER_NOISE = 2.0  # a window with less energy than this many times the bare slide's is empty
_LEAST_ENERGY = 1e-7  # compression wipes the noise off the bare slide, but leaves its blocks
_STRONG_PERCENTILE = 98  # short of the top, which one speck of debris may hold
_OBJECT_SHARE = 0.3  # of a strong window's contrast, squared: heads reach it, and tails do not

_DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1))  # down and right, in eighths of a turn
_COARSE_PX = 4
_MEAN_OVER_MEDIAN = 2.2  # of squared noise
_LEAST_FINENESS_ALONG = 0.35
"""Of that across. Still fields reach 0.44 or more; a smear of 1% of the frame about halves it."""

_FINEST_CYCLES_PER_PX = 0.15  # finer detail is noise, or changes with the focus
_LEAST_PEAK = 8.0
"""In standard deviations of the correlation."""
_SAME_PICTURE = 0.4
"""The correlation of what two frames share. Unrelated ones give a peak too, when one head fits
another, but stay under 0.25. Frames of one place exceed 0.6."""
_LEAST_ODD_SHARE = 0.3  # of the highest peak, for a shift to be believed beside the dust's peak
_NEAR_PX = 4  # a peak as near as this to no shift merges with the dust's
_SAME_LAYOUT = 0.7  # the correlation of two views' energies, where objects have stayed nearby
_SAME_OBJECT = 0.6  # the correlation within a window, where its object has stayed put


@dataclass(frozen=True, eq=False)
class Glimpse:
    """A shrunken frame."""

    contrast: Array
    """As a share of the mean brightness."""

    @property
    def window(self) -> int:
        return max(2, min(self.contrast.shape) // _WINDOWS_ACROSS)

    @cached_property
    def _smooth(self) -> Array:
        return ndi.uniform_filter(self.contrast, 3)

    @cached_property
    def _fine(self) -> Array:
        return self.contrast - self._smooth

    @cached_property
    def energy(self) -> Array:
        """Of the fine detail around each pixel, beyond the noise. It peaks in focus."""
        pooled = ndi.uniform_filter(self._fine**2, self.window)
        noise = max(float(np.percentile(pooled[::4, ::4], _EMPTY_PERCENTILE)), _LEAST_ENERGY)
        return np.where(pooled > _OVER_NOISE * noise, pooled - noise, 0)

    @cached_property
    def objects(self) -> Array:
        """Around heads and debris, in or out of focus."""
        bulk = ndi.uniform_filter(self._smooth**2, self.window)
        strong = np.percentile(bulk[::4, ::4], _STRONG_PERCENTILE)
        return (bulk > _OBJECT_SHARE * strong) & (self.energy > 0)

    @cached_property
    def sharpness(self) -> float:
        return float(np.sqrt(self.energy[self.objects].mean())) if self.objects.any() else 0.0

    def is_smeared(self, step: complex | None) -> bool:
        """Along the stage's step, or along any direction if that is not known."""
        turns = range(4) if step is None else [round(np.angle(step) / (np.pi / 4)) % 4]
        return any(
            self._fineness(turn) < _LEAST_FINENESS_ALONG * self._fineness((turn + 2) % 4)
            for turn in turns
        )

    def _fineness(self, turn: int) -> float:
        """Fine over coarse detail in one direction: a ratio, so the way the cells lie cancels."""
        (down, right), (height, width) = _DIRECTIONS[turn], self.contrast.shape
        rim = _COARSE_PX + 1

        def moved(y: int, x: int) -> Array:
            return self.contrast[rim + y : height - rim + y : 2, rim + x : width - rim + x : 2]

        def line(lag: int) -> Array:
            y, x = lag * down, lag * right
            return moved(y - right, x + down) + moved(y, x) + moved(y + right, x - down)

        inside = self.objects[rim : height - rim : 2, rim : width - rim : 2]
        if inside.all() or not inside.any():
            return 1.0
        bends = [(2 * line(0) - line(lag) - line(-lag)) ** 2 for lag in (1, _COARSE_PX)]
        fine, coarse = (
            max(1e-12, bend[inside].mean() - _MEAN_OVER_MEDIAN * np.median(bend[~inside]))
            for bend in bends
        )
        return float(fine / coarse)

    @cached_property
    def spectrum(self) -> Array:
        """Half whitened: phase alone would give the noise as much say as the cells."""
        taper, band = _filters(self.contrast.shape)
        spectrum = fft.rfft2(self.contrast * taper)
        return spectrum * (band / np.sqrt(abs(spectrum) + 1e-12))

    def shift_from(self, earlier: "Glimpse") -> complex | None:
        """How far the picture has moved, as x + iy. None if it shows another place."""
        shape = self.contrast.shape
        match = fft.irfft2(self.spectrum * earlier.spectrum.conj(), shape)
        # Whatever is fixed to the sensor correlates alike at opposite shifts, and so cancels.
        odd = match - np.roll(match[::-1, ::-1], 1, (0, 1))
        least = _LEAST_PEAK * match.std()
        shift = _peak(odd)
        clear = abs(shift) > _NEAR_PX and odd.max() > max(least, _LEAST_ODD_SHARE * match.max())
        if clear and self._likeness(earlier, shift) > _SAME_PICTURE:
            return shift
        shift = _peak(match)
        if abs(shift) <= _NEAR_PX + 1 and match.max() > least:
            return shift
        return 0j if _correlation(self.energy, earlier.energy) > _SAME_LAYOUT else None

    def _likeness(self, earlier: "Glimpse", shift: complex) -> float:
        rows, earlier_rows = _overlap(round(shift.imag), self.contrast.shape[0])
        columns, earlier_columns = _overlap(round(shift.real), self.contrast.shape[1])
        shared = earlier._smooth[earlier_rows, earlier_columns]
        return _correlation(self._smooth[rows, columns], shared)

    def changed_share(self, earlier: "Glimpse", shift: complex) -> float:
        """Of the objects, those that have neither moved with the slide nor stayed, like dust."""
        changed = self._changed(earlier, shift)
        if changed.any() and abs(shift) > 1:
            changed &= self._changed(earlier, 0j)
        return float(changed.sum() / max(1, self.objects[::2, ::2].sum()))

    def _changed(self, earlier: "Glimpse", shift: complex) -> Array:
        """At every other pixel. What has just come into view has not changed."""
        rows, earlier_rows = _overlap(round(shift.imag), self.contrast.shape[0])
        columns, earlier_columns = _overlap(round(shift.real), self.contrast.shape[1])
        moved = self._smooth.copy()
        moved[rows, columns] = earlier._smooth[earlier_rows, earlier_columns]
        now, then = self._smooth[::2, ::2], moved[::2, ::2]
        both, first, second = (
            ndi.uniform_filter(product, self.window // 2)
            for product in (now * then, now**2, then**2)
        )
        return self.objects[::2, ::2] & (both < _SAME_OBJECT * np.sqrt(abs(first * second)))


def reduction(shape: tuple[int, ...]) -> int:
    """A frame's pixels along each pixel of its glimpse."""
    return max(1, round(min(shape[:2]) / _SHORT_SIDE_PX))


def shrunken_contrast(pixels: Array) -> Array:
    """Free of the lamp's brightness and unevenness."""
    full = pixels if pixels.dtype == np.uint8 else pixels.astype(np.float32)
    if full.ndim == 3 and full.dtype == np.uint8:
        image = Image.fromarray(full).convert("L")
    else:
        image = Image.fromarray(full.mean(2) if full.ndim == 3 else full)
    grey = np.asarray(image.convert("F").reduce(reduction(pixels.shape)))
    grey = grey[: fft.prev_fast_len(grey.shape[0]), : fft.prev_fast_len(grey.shape[1])]
    lamp = ndi.uniform_filter(grey, max(3, min(grey.shape) // _WINDOWS_ACROSS))
    return (grey - lamp) / np.float32(abs(grey.mean()) + 1e-12)


@lru_cache(maxsize=2)
def _filters(shape: tuple[int, int]) -> tuple[Array, Array]:
    """One fades the frame's edges, and the other its finest detail."""
    down, across = (np.minimum(1, 4 * np.hanning(side)) for side in shape)
    cycles = np.hypot(fft.fftfreq(shape[0])[:, None], fft.rfftfreq(shape[1]))
    band = np.exp(-((cycles / _FINEST_CYCLES_PER_PX) ** 2) / 2)
    return np.outer(down, across).astype(np.float32), band.astype(np.float32)


def _peak(match: Array) -> complex:
    """To a fraction of a pixel, from a parabola along each axis."""

    def along(line: Array, top: int) -> float:
        before, here, after = line.take([top - 1, top, top + 1], mode="wrap").tolist()
        fraction = (after - before) / (2 * (2 * here - before - after) + 1e-30)
        return (top + fraction + len(line) / 2) % len(line) - len(line) / 2

    row, column = divmod(int(match.argmax()), match.shape[1])
    return complex(along(match[row], column), along(match[:, column], row))


def _overlap(shift: int, side: int) -> tuple[slice, slice]:
    return slice(max(0, shift), side + min(0, shift)), slice(max(0, -shift), side - max(0, shift))


def _correlation(first: Array, second: Array) -> float:
    a, b = (image[::4, ::4] - image[::4, ::4].mean() for image in (first, second))
    return float(np.vdot(a, b) / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-30))
