import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from acrosome_app.analysis.fields import MeasureOptions
from acrosome_app.domain.calls import Mark, Selection
from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import Optics, Setup, Species
from acrosome_app.domain.records import Details, State
from acrosome_app.domain.results import Criteria, Verdict
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.training.kept_labels import keep_labels
from acrosome_app.lab.training.labelling import start_labelling
from acrosome_app.lab.training.training_sets import from_labels
from tests.support import ROOT, analysed, counted_keys


def pictures(record):
    return [head.thumbnail for _, head in record.analysis.sample.heads()]


def test_a_record_reopens_whole_and_can_be_reviewed_after_its_images_have_gone(
    lab, small, tmp_path
):
    record = analysed(lab, shutil.copytree(small, tmp_path / "moved"))
    shutil.rmtree(tmp_path / "moved")
    later = Lab(lab.home)
    reopened = later.editor.open(record.number)
    assert reopened.analysis.result == record.analysis.result
    assert pictures(reopened) == pictures(record)
    assert later.reviews.mark(record.number, [], None).analysis.result == record.analysis.result
    with pytest.raises(AcrosomeError, match="has moved"):
        finish(later.samples.start_over(record.number))


def test_with_every_head_reviewed_the_figure_is_the_manual_count(lab, small):
    record = analysed(lab, small)
    keys, number = counted_keys(record), record.number
    lab.reviews.mark(number, keys[:7], Mark.DAMAGED)
    lab.reviews.mark(number, keys[7:40], Mark.INTACT)
    result = lab.reviews.mark(number, keys[40:], Mark.NOT_A_HEAD).analysis.result
    assert (result.reading.fraction, result.heads.counted, result.heads.flagged) == (7 / 40, 40, 7)
    assert result.by_model.automatic_fraction == record.analysis.result.reading.fraction
    for _ in range(3):
        undone = lab.reviews.undo(number)
    assert undone.analysis.result == record.analysis.result


def test_restoring_a_head_and_excluding_a_field_change_the_count(lab, small):
    record = analysed(lab, small)
    sample, count = record.analysis.sample, record.analysis.result.heads.counted
    excluded = lab.reviews.exclude_field(record.number, sample.fields[0].digest).analysis.result
    assert excluded.heads.counted == count - len(sample.fields[0].accepted)
    lab.reviews.include_field(record.number, sample.fields[0].digest)
    rejected = next(key for key, head in sample.heads() if head.rejection)
    assert (
        lab.reviews.mark(record.number, [rejected], Mark.RESTORED).analysis.result.heads.counted
        == count + 1
    )


def test_added_images_narrow_the_interval_and_keep_the_marks(lab, day):
    first, *others = sorted((day / "near").iterdir())
    record = analysed(lab, first)
    lab.reviews.mark(record.number, counted_keys(record)[:1], Mark.DAMAGED)
    lab.samples.add_images(record.number, others)
    before, after = (
        one.analysis.result for one in (record, finish(lab.samples.analyse_waiting(record.number)))
    )
    assert np.ptp(after.reading.interval) < np.ptp(before.reading.interval) / 2
    assert (after.heads.reviewed, after.heads.fields) == (1, 19)


def test_heads_added_to_an_undecided_count_face_a_stricter_test(lab, day, small):
    record = analysed(lab, day / "near")
    assert record.analysis.result.verdict not in (Verdict.PASS, Verdict.FAIL)
    lab.samples.add_images(record.number, sorted(small.iterdir())[:1])
    finish(lab.samples.analyse_waiting(record.number))
    later = Lab(lab.home).reviews.mark(record.number, [], None).analysis.result
    assert np.ptp(later.reading.interval) > 1.25 * np.ptp(record.analysis.result.reading.interval)


def test_marks_follow_their_heads_to_another_model(lab, small):
    record = analysed(lab, small)
    lab.reviews.mark(record.number, counted_keys(record)[:5], Mark.DAMAGED)
    again = finish(lab.samples.start_over(record.number, "boar-stained"))
    assert (again.model.name, again.analysis.result.heads.reviewed) == ("boar-stained", 5)


def test_a_cancelled_analysis_stays_in_the_queue(lab, small):
    (record,) = lab.samples.queue([(Details("a"), [small])])
    job = lab.samples.analyse_waiting(record.number)
    next(job), next(job)
    job.close()
    assert Lab(lab.home).editor.open(record.number).state is State.WAITING
    assert finish(lab.samples.analyse_waiting(record.number)).analysis.result.heads.fields == 4


def test_signing_freezes_a_result_and_an_amendment_keeps_it(lab, day):
    record = analysed(lab, day / "good")
    number, seen = record.number, record.analysis.result
    lab.signing.sign_off(lab.signing.assess(number), "Vet")
    lab.save_settings(replace(lab.settings, criteria=Criteria(limit_fraction=0.005)))
    assert lab.editor.refresh(number).analysis.result.verdict is Verdict.PASS
    with pytest.raises(AcrosomeError, match="Amend it"):
        lab.reviews.mark(number, counted_keys(record), Mark.DAMAGED)
    with pytest.raises(AcrosomeError, match="a reason"):
        lab.signing.amend(number, "Vet", " ")
    lab.signing.amend(number, "Vet", "Wrong slide")
    amended = lab.reviews.mark(number, counted_keys(record), Mark.DAMAGED)
    assert amended.report_number == f"{number}-A1"
    assert amended.analysis.result.verdict is Verdict.FAIL
    assert lab.records.load(number, 0).analysis.result == seen


def test_nobody_signs_a_figure_that_they_have_not_seen(lab, small):
    record = analysed(lab, small)
    seen = lab.signing.assess(record.number)
    lab.reviews.mark(record.number, counted_keys(record), Mark.DAMAGED)
    with pytest.raises(AcrosomeError, match="just changed"):
        lab.signing.sign_off(seen, "Vet")


def test_marks_become_labels_that_are_never_random_even_over_a_whole_field(lab, small):
    record = analysed(lab, small, Details("a", "Boar 7"))
    whole, keys = len(record.analysis.sample.fields[0].accepted), counted_keys(record)
    lab.reviews.mark(record.number, keys[: whole + 3], Mark.DAMAGED)
    keep_labels(lab.records, lab.labels)
    lab.reviews.mark(record.number, [keys[whole + 2]], None)
    keep_labels(lab.records, lab.labels)
    heads = from_labels(lab.labels, Optics.STAINED, Species.BOAR).heads
    assert [head.random for head in heads] == [False] * (whole + 2)
    assert {head.group for head in heads} == {"Boar 7"}
    assert from_labels(lab.labels, Optics.PHASE, Species.BOAR).heads == ()
    labelling = finish(
        start_labelling(small, MeasureOptions(Optics.STAINED), lab.library, lab.labels)
    )
    assert not labelling.labels
    lab.samples.delete(record.number)
    assert from_labels(lab.labels, Optics.STAINED, Species.BOAR).heads == ()


def test_analysing_again_loses_no_mark_and_retries_skipped_files(lab, small, tmp_path):
    folder = shutil.copytree(small, tmp_path / "a")
    (folder / "9-3.png").write_bytes(b"")
    record = analysed(lab, folder)
    everything = [key for key, _ in record.analysis.sample.heads()]
    lab.reviews.mark(record.number, everything, Mark.DAMAGED)
    shutil.copy(small / "9-3.png", folder)
    lab.save_settings(
        replace(lab.settings, setups=(Setup("x", head_length_px=70),), setup_name="x")
    )
    sample = finish(lab.samples.start_over(record.number)).analysis.sample
    assert (len(sample.marks), len(sample.fields), sample.skipped) == (
        len(everything),
        4,
        (),
    )


def test_two_writers_keep_each_others_marks(lab, small):
    record = analysed(lab, small)
    keys, writers = counted_keys(record)[:6], [lab, Lab(lab.home)]
    with ThreadPoolExecutor(2) as pool:
        list(
            pool.map(
                lambda k: writers[k % 2].reviews.mark(record.number, [keys[k]], Mark.DAMAGED),
                range(6),
            )
        )
    assert set(lab.editor.open(record.number).analysis.sample.marks) == set(keys)


def test_undo_never_takes_back_another_writers_mark(lab, small):
    record = analysed(lab, small)
    mine, theirs = counted_keys(record)[:2]
    lab.reviews.mark(record.number, [mine], Mark.DAMAGED)
    Lab(lab.home).reviews.mark(record.number, [theirs], Mark.INTACT)
    assert theirs in lab.reviews.undo(record.number).analysis.sample.marks


def test_a_mark_keeps_how_its_head_was_chosen(lab, small):
    record = analysed(lab, small)
    on_a_page, picked = counted_keys(record)[:2]
    lab.reviews.confirm(record.number, [on_a_page])
    lab.reviews.mark(record.number, [on_a_page, picked], Mark.UNCLEAR)
    marked = Lab(lab.home).editor.open(record.number).analysis.sample.review.marked
    assert [(call.mark, call.selection) for call in marked.values()] == [
        (Mark.UNCLEAR, Selection.PAGE),
        (Mark.UNCLEAR, Selection.PICKED),
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="the victims are forked")
def test_being_killed_loses_nothing():
    code = "from tests.kills import survive; print(survive(24)['confirmed changes'])"
    run = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert int(run.stdout) > 0
