"""Verdicts that rest on a person's calls."""

import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest

from acrosome_app.domain.calls import CLASSES, Answer, Mark
from acrosome_app.domain.features import FEATURE_COUNTS
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.messages import VerdictReason
from acrosome_app.domain.optics import Optics, Species
from acrosome_app.domain.records import Details, Step
from acrosome_app.domain.results import Basis, Criteria, Verdict
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.records.worklist import step_for
from acrosome_app.lab.training import oversight
from acrosome_app.lab.training.kept_labels import keep_labels
from acrosome_app.lab.training.training_sets import from_labels
from acrosome_app.readings.next_step import listing_of
from acrosome_app.report.export.json_output import result_json
from acrosome_app.report.export.reports import write_report
from tests import stud
from tests.stud import tallied
from tests.support import (
    analysed,
    codes,
    count_by_eye,
    count_session,
    counted_keys,
    pdf_pages,
    tally,
)


def intact(_key):
    return Mark.INTACT


def test_a_new_laboratory_gets_a_signed_verdict_that_says_what_it_rests_on(home, day, tmp_path):
    lab = Lab(home)
    record = analysed(lab, day / "good")
    count_by_eye(lab, record, intact, most=15)
    after_a_crash = Lab(home)
    record = count_by_eye(after_a_crash, after_a_crash.editor.open(record.number), intact)
    content = result_json(record, Step.SIGNATURE)
    assert (content["verdict"], content["basis"], content["provisional"]) == (
        "pass",
        "guided count",
        False,
    )
    assert content["count"] == {"by": "Tech", "called": 25, "damaged": 0, "cannot_tell": 0}
    assert content["model_reading"]["damaged_percent"] == pytest.approx(5, abs=5)
    signed = stud.signed(lab, record)
    for name in ("a.pdf", "a.csv"):
        write_report(tmp_path / name, [signed], lab.settings.laboratory)
    (page,) = pdf_pages(tmp_path / "a.pdf")
    expected = (
        "Pass",
        "Guided count by Tech: 0 damaged of 25 heads",
        "boar-stained reads",
        "HD curve",
    )
    assert [text for text in expected if text not in page] == []
    (row,) = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert (row["basis"], row["counted_by"], row["heads_called"]) == ("guided count", "Tech", "25")


def test_starting_again_gives_no_second_draw(lab, small):
    first, second = (count_by_eye(lab, analysed(lab, small), intact, most=6) for _ in range(2))
    assert list(first.analysis.sample.marks) == list(second.analysis.sample.marks)


def test_too_few_heads_ask_for_more_fields(lab, small, day):
    marks = iter([Mark.DAMAGED, *[Mark.INTACT] * 6] * 9)
    record = count_by_eye(lab, analysed(lab, small), lambda _key: next(marks))
    result = record.analysis.result
    assert (result.verdict, result.verdict_reason.code, "few_fields" in codes(result)) == (
        Verdict.COUNT_MORE,
        VerdictReason.OUT_OF_HEADS,
        True,
    )
    lab.samples.add_images(record.number, [day / "good"])
    record = count_by_eye(lab, finish(lab.samples.analyse_waiting(record.number)), intact)
    assert record.analysis.result.verdict is Verdict.PASS


def test_many_unclear_heads_are_warned_about_and_bar_a_pass(lab, small):
    record = analysed(lab, small)
    record = count_by_eye(lab, record, lambda key: Mark.UNCLEAR if key[1] % 2 else Mark.INTACT)
    assert record.analysis.result.verdict_reason.code == VerdictReason.SKIPPED_HEADS
    assert "many_unclear" in codes(record.analysis.result)


def test_images_added_after_a_finished_count_are_said_to_be_left_out(lab, small, day):
    record = count_by_eye(lab, analysed(lab, small), lambda _key: Mark.DAMAGED)
    assert "added_after_count" not in codes(record.analysis.result)
    lab.samples.add_images(record.number, sorted((day / "poor").iterdir())[:3])
    assert "added_after_count" in codes(
        finish(lab.samples.analyse_waiting(record.number)).analysis.result
    )


def test_fields_that_disagree_widen_the_variance_that_comparisons_use(lab, small):
    record = analysed(lab, small)
    bad_field = record.analysis.sample.fields[0].digest
    record = count_by_eye(lab, record, lambda key: CLASSES[key[0] == bad_field])
    share, heads = record.analysis.result.reading.fraction, listing_of(record).heads
    assert listing_of(record).variance > 3 * share * (1 - share) / heads


def test_a_count_that_is_under_way_is_finished_before_signing(lab, day):
    record = analysed(lab, day / "good")
    assert step_for(lab, record) is Step.SIGNATURE
    assert step_for(lab, count_by_eye(lab, record, intact, most=1)) is Step.COUNT


def test_a_merged_animal_is_held_out_as_one(lab, small):
    count_by_eye(lab, analysed(lab, small, Details("a", "Duek")), intact, most=2)
    keep_labels(lab.records, lab.labels)
    lab.herd.merge("Duek", "Duke")
    assert {head.group for head in from_labels(lab.labels, Optics.STAINED, Species.BOAR).heads} == {
        "Duke"
    }


def test_a_renamed_demo_gives_no_labels(lab, small):
    record = analysed(lab, small, Details("boar 7", demo=True))
    count_by_eye(lab, record, intact, most=2)
    keep_labels(lab.records, lab.labels)
    assert not from_labels(lab.labels, Optics.STAINED, Species.BOAR).heads


def test_a_fixed_count_does_not_stop_early(lab, small):
    lab.save_settings(replace(lab.settings, criteria=Criteria(fixed_count=44)))
    assert count_by_eye(lab, analysed(lab, small), intact).analysis.result.count.cells == 44


def test_only_blind_calls_give_a_verdict_under_a_model_that_does_not_fit(home, day):
    lab = Lab(home)
    lab.library.activate("boar-phase")
    record = analysed(lab, day / "poor")
    assert not record.analysis.result.reliable
    marked = lab.reviews.mark(record.number, counted_keys(record), Mark.INTACT)
    result = marked.analysis.result
    assert (result.reading.basis, result.verdict, result.reliable) == (
        Basis.MODEL,
        Verdict.WITHHELD,
        False,
    )
    session = count_session(lab, marked)
    calls = [session.call(key, Answer(Mark.DAMAGED), "Tech") for key in list(session.waiting())]
    lab.records.add_calls(record.number, calls)
    result = lab.editor.open(record.number).analysis.result
    assert (result.reading.basis, result.verdict, result.reliable) == (
        Basis.FULL_REVIEW,
        Verdict.FAIL,
        True,
    )
    assert not result.by_model.reliable


def test_a_tally_is_a_full_record(lab, tmp_path):
    record = lab.samples.start_tally(Details("eyepiece", operator="Tech"))
    record = tally(lab, record, [Mark.DAMAGED] * 20 + [Mark.UNCLEAR] + [Mark.INTACT] * 179)
    assert record.analysis.result.more_heads == 1
    number, result = record.number, tally(lab, record, [Mark.INTACT]).analysis.result
    model = result_json(lab.records.load(number), Step.SIGNATURE)["model"]
    assert model == dict.fromkeys(("name", "status", "optics", "sha256")) | {"validated": False}
    assert (result.verdict, result.reading.basis) == (Verdict.PASS, Basis.TALLY)
    assert result.reading.interval == pytest.approx((0.0657, 0.1494), abs=1e-4)
    signed = stud.signed(Lab(lab.home), lab.records.load(number))
    for name in ("a.pdf", "a.xlsx"):
        write_report(tmp_path / name, [signed], lab.settings.laboratory)
    assert "Tally by Tech: 20 damaged of 200" in pdf_pages(tmp_path / "a.pdf")[0]


def test_calls_are_random_labels_whose_crops_outlive_their_images(lab, small, tmp_path):
    folder = shutil.copytree(small, tmp_path / "a")
    record = count_by_eye(lab, analysed(lab, folder), intact, most=8)
    keep_labels(lab.records, lab.labels)
    shutil.rmtree(folder)
    lab.samples.edit(record.number, Details("renamed"))
    keep_labels(lab.records, lab.labels)
    heads = from_labels(lab.labels, Optics.STAINED, Species.BOAR).heads
    assert [(head.random, head.group) for head in heads] == [(True, "renamed")] * 8
    model = lab.editor.analyser().model
    bare = [
        replace(one.head, features=one.head.features[: FEATURE_COUNTS[1]], features_version=1)
        for one in heads
    ]
    kept, again, as_in_release_2 = (
        model.score(model.features_of(described))[..., 0].mean(1)
        for described in ([one.head for one in heads], bare, [replace(h, patch=b"") for h in bare])
    )
    assert all(one.crop for one in heads)
    assert again == pytest.approx(kept, abs=1e-4)
    assert np.median(abs(as_in_release_2 - kept)) < 0.05


def test_one_sample_in_ten_is_asked_to_be_counted(lab, small):
    lab.save_settings(replace(lab.settings, criteria=Criteria(0.7, 40)))
    record = analysed(lab, small)
    for k in range(8):
        lab.records.save(replace(record, number=f"N{k}", edition=0))
    tallied(lab, Details("no check of the model"), 5)
    assert oversight.due_for_count(record.model.sha256, "acrosome", lab.records, 10) is None
    tenth = lab.records.save(replace(record, number="N9", edition=0))
    assert oversight.due_for_count(record.model.sha256, "acrosome", lab.records, 10) == "N9"
    count_by_eye(lab, tenth, intact)
    assert oversight.due_for_count(record.model.sha256, "acrosome", lab.records, 10) is None


def test_counts_that_contradict_the_model_withhold_its_verdicts_until_someone_has_looked(
    lab, day, acrosome
):
    poor = analysed(lab, day / "poor")
    count_by_eye(lab, analysed(lab, day / "good"), lambda _: Mark.DAMAGED)
    result = lab.editor.refresh(poor.number).analysis.result
    assert (result.verdict, "model_drifted" in codes(result)) == (Verdict.WITHHELD, True)
    assert acrosome("models", "resume", "lab-v1", "--by", "Vet")[0] == 0
    oversight.suspend_if_drifted(lab.library.load().stamp, lab.records, lab.library)
    assert lab.editor.refresh(poor.number).analysis.result.verdict is Verdict.FAIL
