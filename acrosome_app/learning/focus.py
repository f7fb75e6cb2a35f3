"""Leave out heads that are too blurred or tilted to judge: every model reads blur as damage."""

from dataclasses import dataclass, replace

import numpy as np

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import BLUR, FEATURE_VERSION
from acrosome_app.learning.network import Networks

_MOST_OWN_HEADS_LEFT_OUT = 0.03
"""Of either class that a model was trained on. The classes' rates can differ by no more."""
_BLUR_SCALE = 5.0  # so that only log odds beyond 20 are clipped


@dataclass(frozen=True, eq=False)
class FocusGate:
    """A network that has learnt defocus on simulated heads of both classes, and a limit for it."""

    network: Networks
    most_blur: float
    """The limit, in log odds."""

    @classmethod
    def on_learned_blur(cls, most_blur: float) -> "FocusGate":
        """The convolutional network has judged the blur, so this one only passes that on."""
        scale, signs = np.full((1, 1), _BLUR_SCALE), np.array([[1.0, -1.0]])
        zero, biases = np.zeros((1, 1)), np.zeros((1, 2))
        network = Networks(
            np.array([BLUR]), zero, scale, signs[None], biases, signs * scale, zero[0]
        )
        return cls(network, most_blur)

    @property
    def features_version(self) -> int:
        return FEATURE_VERSION if BLUR in self.network.columns else 1

    def blur(self, features: Array) -> Array:
        """The log odds that each head is out of focus."""
        return self.network.log_odds(features).mean(1)

    def leaves_out(self, features: Array) -> Array:
        """A boolean for each row of (heads, all features)."""
        return self.blur(features) > self.most_blur

    def loosened_for(self, features: Array, damaged: Array) -> "FocusGate":
        """A gate that still lets through heads as soft as these labelled ones."""
        blur = self.blur(features)
        kept_share = 1 - _MOST_OWN_HEADS_LEFT_OUT
        usual = (np.quantile(blur[damaged == label], kept_share) for label in (False, True))
        return replace(self, most_blur=float(max(self.most_blur, *usual)))
