import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from acrosome_app.analysis.analyser import Analyser, measure_for
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import Setup
from acrosome_app.domain.results import Criteria, Verdict
from acrosome_app.text.reasons import no_result, verdict_reason
from acrosome_app.text.warnings import warning
from tests.support import PHASE_SCOPE, SCOPE, analysed, codes, write_sample


def analysis_of(stored, folder, criteria=Criteria()):
    sample, _ = finish(measure_for([folder], Setup(), stored))
    return Analyser(stored).analyse(sample, criteria)


@pytest.mark.parametrize(
    ("name", "truth", "verdict"),
    [("good", 0.05, Verdict.PASS), ("near", 0.2, Verdict.COUNT_MORE), ("poor", 0.5, Verdict.FAIL)],
)
def test_a_validated_model_finds_the_truth_and_gives_its_verdict(lab, day, name, truth, verdict):
    result = analysed(lab, day / name).analysis.result
    assert result.reading.fraction == pytest.approx(truth, abs=0.035)
    assert result.reading.interval[0] < truth < result.reading.interval[1]
    assert (result.verdict, result.reliable) == (verdict, True)
    assert list(result.by_model.methods.values()) == pytest.approx([truth] * 8, abs=0.1)
    assert sum(result.by_model.curves.sample_counts) == pytest.approx(
        result.heads.counted, abs=0.01
    )


def test_a_starter_model_gives_a_figure_but_no_verdict(lab, day):
    result = analysis_of(lab.library.load("boar-stained"), day / "poor").result
    assert result.reading.fraction == pytest.approx(0.5, abs=0.04)
    assert result.verdict is Verdict.WITHHELD
    assert "trained on simulated images, not validated" in warning(result.warnings[0])


def test_too_few_heads_ask_for_more(lab, small):
    result = analysed(lab, small).analysis.result
    assert result.verdict is Verdict.COUNT_MORE
    assert f"{200 - result.heads.counted} more heads" in verdict_reason(result.verdict_reason)
    assert "too_few_heads" in codes(result)


@pytest.mark.parametrize(
    "change",
    [{"blur_um": 0.35}, {"contrast": 0.35}, {"morphology": replace(SCOPE.head, ridge=0.1)}],
)
def test_another_focus_or_preparation_withholds_the_verdict(lab, tmp_path, change):
    write_sample(tmp_path, 120, 0.1, 3, replace(SCOPE, **change))
    result = analysed(lab, tmp_path).analysis.result
    assert (result.verdict, result.reliable) == (Verdict.WITHHELD, False)
    assert verdict_reason(result.verdict_reason) == "This model does not fit these images."


@pytest.mark.parametrize(("focus_um", "fits"), [(0, True), (1, False)])
def test_a_model_of_many_microscopes_still_notices_poor_focus(lab, tmp_path, focus_um, fits):
    write_sample(tmp_path, 64, 0.1, 3, replace(PHASE_SCOPE, focus_um=focus_um))
    result = analysis_of(lab.library.load("boar-phase"), tmp_path).result
    assert bool(result and result.reliable) is fits


def test_other_optics_name_a_fitting_model(lab, tmp_path):
    write_sample(tmp_path, 24, 0.1, 3, PHASE_SCOPE)
    result = analysed(lab, tmp_path).analysis.result
    assert result.verdict is Verdict.WITHHELD
    assert "boar-phase" in next(warning(n) for n in result.warnings if n.code == "wrong_optics")


def test_a_weak_model_says_so_even_if_approved(lab, small):
    stored = lab.library.load()
    card, checked = stored.model.card, stored.model.card.validation
    weak = replace(checked, performance=replace(checked.performance, error_at_200=0.2))
    stored = replace(stored, model=replace(stored.model, card=replace(card, validation=weak)))
    result = analysis_of(stored, small).result
    assert "weak_model" in codes(result)
    assert result.verdict is Verdict.WITHHELD


def test_the_false_alarm_rate_moves_the_flags_and_never_the_percentage(lab, day):
    strict, loose = (
        analysis_of(lab.library.load(), day / "near", Criteria(false_alarm_rate=rate)).result
        for rate in (0.001, 0.3)
    )
    assert strict.heads.flagged < loose.heads.flagged
    assert strict.reading.fraction == loose.reading.fraction


def test_the_same_image_twice_counts_once(lab, small, tmp_path):
    folder = shutil.copytree(small, tmp_path / "copy")
    Image.open(folder / "9-0.png").save(folder / "again.tif")
    once, twice = (analysed(lab, one).analysis.result for one in (small, folder))
    assert twice.heads.counted == once.heads.counted
    assert codes(twice) - codes(once) == {"duplicate_image"}


def test_a_blank_field_gives_no_result_and_a_reason(lab, tmp_path):
    Image.fromarray(np.full((400, 500), 180, np.uint8)).save(tmp_path / "blank.png")
    analysis = analysed(lab, tmp_path).analysis
    assert analysis.result is None
    assert no_result(analysis.no_result).startswith("No sperm heads were found")
