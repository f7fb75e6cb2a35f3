"""What keeps the suite quick. Many tests simulate and measure the very same pictures."""

import hashlib
import math
import os
import pickle
import threading
from dataclasses import replace

from acrosome_app.analysis.fields import measure_frame
from acrosome_app.imaging.detection.detector import detect
from acrosome_app.learning.fit_checks import FitChecks
from acrosome_app.learning.fitting import Hyperparameters
from acrosome_app.simulation.samples import simulate_sample


def once(make, *arguments):
    """For pure functions. What any worker has made is kept on disk until the run ends."""
    if once.folder is None:
        return make(*arguments)
    path = once.folder / hashlib.blake2b(pickle.dumps((make.__qualname__, arguments))).hexdigest()
    if path.exists():
        return pickle.loads(path.read_bytes())
    draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
    draft.write_bytes(pickle.dumps(made := make(*arguments)))
    draft.replace(path)
    return made


once.folder = None  # as in the benchmarks, which share the tests' helpers


def simulated_once(scope, *, heads, damaged_fraction, seed):
    def simulate(*_key):
        return list(
            simulate_sample(scope, heads=heads, damaged_fraction=damaged_fraction, seed=seed)
        )

    return once(simulate, repr(scope), heads, float(damaged_fraction), seed)


def measure_once(patch, folder):
    """The first test that meets some pixels runs the real code on them."""

    def measured(options, frame, path):
        return replace(once(measure_frame, options, frame, ""), path=path)

    once.folder = folder
    for name, stand_in in {
        "analysis.fields.measure_frame": measured,
        "analysis.measuring.measure_frame": measured,
        "analysis.simulated.measure_frame": measured,
        "analysis.simulated.simulate_sample": simulated_once,
        "analysis.trust.FitChecks": lambda reference: once(FitChecks, reference),
        "selftest.simulate_sample": simulated_once,
        "imaging.detection.scale.detect": lambda *arguments: once(detect, *arguments),
    }.items():
        patch.setattr(f"acrosome_app.{name}", stand_in)
    # A spawned process would not have the stand-ins. `tests/system` spawns them on purpose.
    patch.setattr("acrosome_app.system.parallel._WORTH_SPAWNING", math.inf)


def skip_the_choice_of_network(patch):
    """It is most of a training's time. The tests of `learning` and `lab` make it."""
    usual = Hyperparameters(12, 80, 10)
    patch.setattr("acrosome_app.learning.training.choose_hyperparameters", lambda *_: usual)
