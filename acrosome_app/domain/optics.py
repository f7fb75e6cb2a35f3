"""What is known about the microscope and the species before any image is read."""

from dataclasses import dataclass
from enum import StrEnum

HEAD_LENGTH_PX = (10, 2000)
UM_PER_PX = (0.005, 0.9)
"""The scales that any microscope and camera can give. Outside them, someone has made a slip."""


class Optics(StrEnum):
    """The values, like those of `Species`, are stored and typed on the command line."""

    PHASE = "phase"
    STAINED = "stained"
    FLUORESCENCE = "fluorescence"

    @property
    def polarities(self) -> tuple[bool, ...]:
        """The values that `DetectionParams.bright` can take."""
        return (False, True) if self is Optics.PHASE else (self is Optics.FLUORESCENCE,)


class Species(StrEnum):
    BOAR = "boar"
    BULL = "bull"
    RAM = "ram"
    STALLION = "stallion"
    DOG = "dog"

    @property
    def head_length_um(self) -> float:
        """A typical unstained head. Staining can shrink it by a fifth."""
        return {"boar": 9.0, "bull": 9.5, "ram": 8.1, "stallion": 6.3, "dog": 6.5}[self]


SIMULATED_SPECIES = (Species.BOAR, Species.BULL, Species.RAM)
"""Those whose heads the simulator draws."""


@dataclass(frozen=True)
class Setup:
    """A microscope set-up. With no scale, it is taken from metadata or from the heads."""

    name: str = "Automatic"
    species: Species = Species.BOAR
    head_length_px: float | None = None
    um_per_px: float | None = None

    @classmethod
    def given(
        cls, species: Species, head_length_px: float | None, um_per_px: float | None
    ) -> "Setup":
        """From a caller's options. Raises `ValueError` if they cannot be a scale."""
        if head_length_px is None and um_per_px is None:
            return cls(species=species)
        if head_length_px is not None and um_per_px is not None:
            raise ValueError("Give the head length or the pixel size, not both.")
        for scale, (least, most) in ((head_length_px, HEAD_LENGTH_PX), (um_per_px, UM_PER_PX)):
            if scale is not None and not least <= scale <= most:
                raise ValueError(f"Expected a scale from {least} to {most}, but got {scale}.")
        return cls("Scale given", species, head_length_px, um_per_px)

    def expected_length_px(self) -> float | None:
        if self.head_length_px is None and self.um_per_px is not None:
            return self.species.head_length_um / self.um_per_px
        return self.head_length_px


@dataclass(frozen=True)
class DetectionParams:
    """How heads appear in an image: all that the head finder needs to be told."""

    optics: Optics
    length_px: float
    bright: bool
