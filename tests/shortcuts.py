"""What keeps the suite quick. Many tests simulate and measure the very same pictures."""

import hashlib
import os
import pickle
import threading
from dataclasses import replace
from functools import cache, lru_cache, partial

from acrosome_app.analysis.fields import measure_frame
from acrosome_app.assays.acrosome.scorer import AcrosomeScorer
from acrosome_app.imaging.detection.crops import detect_in_crop
from acrosome_app.imaging.detection.detector import detect
from acrosome_app.imaging.features.learned import describe
from acrosome_app.learning.fit_checks import FitChecks
from acrosome_app.learning.fitting import Hyperparameters
from acrosome_app.quantification.goodness_of_fit import GoodnessOfFitTest
from acrosome_app.report.charts.rendering import render
from acrosome_app.simulation.samples import simulate_sample
from acrosome_app.storage.model_file import load_model
from acrosome_app.text.numbers import notation
from acrosome_app.text.translation import language

_DESCRIBED = {}


def once(make, *arguments, **options):
    """For pure functions. What any worker has made is kept on disk until the run ends."""
    if once.folder is None:
        return make(*arguments, **options)
    key = pickle.dumps((make.__qualname__, arguments, options), pickle.HIGHEST_PROTOCOL)
    path = once.folder / hashlib.sha256(key).hexdigest()
    if path.exists():
        return pickle.loads(path.read_bytes())
    draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
    draft.write_bytes(pickle.dumps(made := make(*arguments, **options), pickle.HIGHEST_PROTOCOL))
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
        "analysis.fields.detect_in_crop": partial(once, detect_in_crop),
        "selftest.simulate_sample": simulated_once,
        "imaging.detection.scale.detect": partial(once, detect),
        "gui.widgets.chart_view.render": _rendered_once,
    }.items():
        patch.setattr(f"acrosome_app.{name}", stand_in)
    # Each core has a test to run already. `tests/system` starts pools on purpose.
    patch.setattr("acrosome_app.system.parallel.cores", lambda: 1)


def _rendered_once(chart, size_px, **options):
    """Many windows show the same sample. A chart that cannot be pickled is drawn each time."""

    def draw(*_key):
        return render(chart, size_px, **options)

    try:
        key = pickle.dumps((chart, size_px, options, language(), notation()))
    except (pickle.PicklingError, AttributeError, TypeError):
        return draw()
    return once(draw, key)


def describe_once(patch):
    """The network meets each head's patch once. `tests/imaging` tests it without this."""

    def described(patches):
        keys = [hashlib.sha256(one.tobytes()).digest() for one in patches]
        new = {key: one for key, one in zip(keys, patches, strict=True) if key not in _DESCRIBED}
        _DESCRIBED.update(zip(new, describe(list(new.values())), strict=True))
        return [_DESCRIBED[key] for key in keys]

    patch.setattr("acrosome_app.imaging.features.learned.describe", described)


def read_models_once(patch):
    """Every test has its own folder, with the same models. Each is read and fitted once."""
    models = {}

    def loaded(path):
        digest = hashlib.sha256(path.read_bytes()).digest()
        if digest not in models:
            models[digest] = load_model(path)
        return models[digest]

    fit_hdx = AcrosomeScorer._hdx.func
    fitted_hdx = lru_cache(8)(lambda model: fit_hdx(AcrosomeScorer(model, None)))
    patch.setattr("acrosome_app.storage.library.load_model", loaded)
    patch.setattr("acrosome_app.assays.acrosome.scorer.FitChecks", cache(partial(once, FitChecks)))
    patch.setattr(AcrosomeScorer, "_hdx", property(lambda scorer: fitted_hdx(scorer.model)))
    seeded = GoodnessOfFitTest._most_by_chance
    patch.setattr(GoodnessOfFitTest, "_most_by_chance", cache(seeded))


def skip_the_choice_of_network(patch):
    """It is most of a training's time. The tests of `learning` make it."""
    usual = Hyperparameters(12, 80, 10)
    patch.setattr("acrosome_app.learning.training.choose_hyperparameters", lambda *_: usual)
