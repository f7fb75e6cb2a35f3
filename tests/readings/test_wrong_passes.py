"""Whatever is pressed, no pass may contradict the blind calls."""

import random
import sqlite3
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import pytest

from acrosome_app.assays.acrosome import ASSAY
from acrosome_app.assays.assay import Assay
from acrosome_app.domain.calls import CLASSES, UNDONE, Answer, Mark, Selection
from acrosome_app.domain.errors import AcrosomeError, PinError
from acrosome_app.domain.messages import VerdictReason
from acrosome_app.domain.records import Details, Search, Step
from acrosome_app.domain.results import Basis, Criteria, Verdict
from acrosome_app.domain.samples import Sample
from acrosome_app.domain.settings import Product
from acrosome_app.domain.staff import Act
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.records.second_count import SecondCount
from acrosome_app.lab.records.worklist import find_current, step_for
from acrosome_app.lab.staff.approvals import resume_model
from acrosome_app.readings.tally import TallySession
from acrosome_app.readings.weighing import read_tally
from acrosome_app.text import results
from tests.stud import PIN, tallied, turn_pins_on
from tests.support import (
    analysed,
    codes,
    count_by_eye,
    count_session,
    counted_keys,
    tally,
    truth_of,
)


def intact(_key):
    return Mark.INTACT


def half_damaged():
    answers = iter([Mark.INTACT, Mark.DAMAGED] * 100)
    return lambda _key: next(answers)


def undo(lab, record, times=1):
    session = count_session(lab, record)
    lab.records.add_calls(record.number, [session.undo("Tech") for _ in range(times)])
    return lab.editor.open(record.number)


@pytest.fixture
def good(lab, day):
    """The approved model passes it."""
    record = analysed(lab, day / "good")
    assert record.analysis.result.verdict is Verdict.PASS
    return record


@pytest.fixture
def failed(lab, good):
    record = count_by_eye(lab, good, half_damaged())
    result = record.analysis.result
    assert (result.verdict, result.count.against, result.count.cells) == (Verdict.FAIL, 10, 20)
    resume(lab)
    return lab.editor.refresh(record.number)


def resume(lab):
    """So that it is not the model's suspension that stands in the way of a pass."""
    resume_model(lab, lab.library.load().stamp, "Vet")


def test_marks_over_a_failed_count_are_shown_as_a_correction(lab, failed):
    for keys in (failed.analysis.sample.review.counted, counted_keys(failed)):
        result = lab.reviews.mark(failed.number, keys, Mark.INTACT).analysis.result
        assert (result.verdict, result.count.against, result.count.cells) == (Verdict.FAIL, 10, 20)
        assert "10 calls changed, which gives 0 damaged of 20" in results.summary(result)


@pytest.mark.parametrize("times", [1, 5, 15, 20])
def test_undoing_a_failed_count_gives_no_verdict_until_it_is_finished(lab, failed, times):
    record = undo(lab, failed, times)
    result = record.analysis.result
    assert (result.verdict, result.verdict_reason.code, step_for(lab, record)) == (
        Verdict.COUNT_MORE,
        VerdictReason.COUNT_UNFINISHED,
        Step.COUNT,
    )
    again = count_by_eye(lab, record, intact).analysis.result
    assert (again.verdict, again.count.against) == (Verdict.FAIL, 10)


@pytest.mark.parametrize("calls", [10, 14, 19])
def test_a_count_that_is_left_half_way_holds_back_the_models_pass_and_figure(lab, good, calls):
    result = count_by_eye(lab, good, half_damaged(), most=calls).analysis.result
    assert (result.verdict, result.reliable) == (Verdict.COUNT_MORE, False)
    assert "calls_disagree" in codes(result)


@pytest.mark.parametrize("skip", [Mark.UNCLEAR, Mark.NOT_A_HEAD])
def test_skipping_every_damaged_head_gives_no_pass(lab, day, good, skip):
    record = analysed(lab, day / "poor")
    truth = truth_of(record, 220, 0.5, 2)
    marks = {key: skip if mark is Mark.DAMAGED else mark for key, mark in truth.items()}
    keys = counted_keys(good)
    lab.reviews.mark(good.number, keys, Mark.INTACT)
    lab.save_settings(replace(lab.settings, criteria=Criteria(minimum_heads=100)))
    at_the_eyepiece = lab.samples.start_tally(Details("tally"))
    for done in (
        count_by_eye(lab, record, marks.get),
        tally(lab, at_the_eyepiece, [Mark.UNCLEAR, Mark.INTACT, Mark.INTACT] * 50),
        lab.reviews.mark(good.number, keys[::3], skip),
    ):
        result = done.analysis.result
        assert (result.reading.fraction, result.verdict) == (0, Verdict.WITHHELD)
        assert "heads were skipped" in results.summary(result)


def test_a_slip_that_is_undone_before_the_result_leaves_no_trace_in_the_figure(lab, good):
    record = undo(lab, count_by_eye(lab, good, half_damaged(), most=1))
    result = count_by_eye(lab, record, intact).analysis.result
    assert (result.verdict, result.count.against, result.count.correction) == (
        Verdict.PASS,
        0,
        None,
    )


def test_a_call_that_is_only_saved_takes_the_verdict_off_the_list(lab, good):
    call = count_session(lab, good).call(counted_keys(good)[0], Answer(Mark.DAMAGED), "Tech")
    seen = lab.signing.assess(good.number)
    lab.records.add_calls(good.number, [call])
    assert [listing.verdict for listing in lab.records.find(Search())] == [None]
    assert lab.records.load(good.number).analysis.result is None
    with pytest.raises(AcrosomeError, match="just changed"):
        lab.signing.sign_off(seen, "Vet")


@pytest.mark.usefixtures("failed")
@pytest.mark.parametrize("statement", ["UPDATE calls SET call = ''", "DELETE FROM calls"])
def test_the_database_refuses_to_change_a_call(home, statement):
    with pytest.raises(sqlite3.IntegrityError, match="a call cannot"):
        sqlite3.connect(home / "records.sqlite").execute(statement)


def test_corrections_and_a_second_count_can_hold_back_a_pass(lab, good):
    passed = count_by_eye(lab, good, intact)
    called = list(passed.analysis.sample.review.counted)
    corrected = lab.reviews.mark(good.number, called[:20], Mark.DAMAGED).analysis.result
    assert (corrected.verdict, corrected.count.against) == (Verdict.WITHHELD, 0)
    record = lab.reviews.undo(good.number)
    assert record.analysis.result.verdict is Verdict.PASS
    second, answer = SecondCount.of(record), half_damaged()
    lab.records.add_calls(good.number, [second.call(key, answer(key), "Vet") for key in called])
    result = lab.editor.open(good.number).analysis.result
    assert (result.verdict, result.verdict_reason.code) == (
        Verdict.WITHHELD,
        VerdictReason.OTHER_CALLS,
    )


def test_a_counted_field_cannot_be_left_out(lab, failed):
    digest, _place = next(iter(failed.analysis.sample.review.counted))
    with pytest.raises(AcrosomeError, match="cannot be left out"):
        lab.reviews.exclude_field(failed.number, digest)
    assert not lab.staff.log.entries([Act.EXCLUDED_FIELD])


def test_the_same_images_as_a_new_sample_get_no_pass_from_the_model(lab, failed, day):
    result = analysed(lab, day / "good").analysis.result
    assert (result.verdict, result.verdict_reason.code) == (Verdict.WITHHELD, "failed_before")
    assert failed.number in results.summary(result)


@pytest.mark.parametrize("starter", ["boar-phase", "boar-stained"])
def test_confirming_a_starters_own_answers_gives_no_verdict(home, day, starter):
    lab = Lab(home)
    lab.library.activate(starter)
    before = analysed(lab, day / "good")
    result = lab.reviews.confirm(before.number, counted_keys(before)).analysis.result
    assert (result.verdict, result.provisional) == (Verdict.WITHHELD, True)
    assert result.reliable == before.analysis.result.reliable


def test_marks_cannot_pass_what_the_model_fails(lab, day):
    record = analysed(lab, day / "poor")
    result = lab.reviews.mark(record.number, counted_keys(record), Mark.INTACT).analysis.result
    assert (result.verdict, result.verdict_reason.code) == (
        Verdict.WITHHELD,
        VerdictReason.MARKS_OVERTURN_MODEL,
    )


@pytest.mark.parametrize("product", [Product("easy", 0.8, 200), Product("easy", 0.2, 20)])
def test_easier_terms_need_a_pin_and_are_logged_whatever_the_verdict(lab, failed, product):
    lab.save_settings(replace(lab.settings, products=(product,)))
    turn_pins_on(lab)
    record, details = undo(lab, failed), replace(failed.details, product="easy")
    with pytest.raises(PinError):
        lab.samples.edit(record.number, details)
    assert lab.editor.open(record.number).details.product == ""
    lab.samples.edit(record.number, details, "Vet", PIN)
    (entry,) = lab.staff.log.entries([Act.EASED_TERMS])
    assert entry.act.values["after"][:2] == [product.limit_fraction, product.minimum_heads]


def test_a_failed_tally_cannot_be_undone_into_a_pass(lab):
    record = tally(
        lab, lab.samples.start_tally(Details("a")), [Mark.INTACT] * 140 + [Mark.DAMAGED] * 60
    )
    session = TallySession(record.analysis.sample, ASSAY, Criteria())
    lab.records.add_calls(record.number, [session.undo("Tech") for _ in range(60)])
    result = tally(lab, lab.editor.open(record.number), [Mark.INTACT] * 60).analysis.result
    assert result.verdict is not Verdict.PASS
    assert (result.count.against, result.count.correction.against) == (60, 0)


def test_deleting_what_has_not_passed_is_logged(lab):
    for damaged in (5, 100):
        lab.samples.delete(tallied(lab, Details(str(damaged)), damaged).number)
    assert [entry.act.values["sample"] for entry in lab.staff.log.entries([Act.DELETED])] == ["100"]


def test_another_assay_needs_nothing_but_its_declaration():
    tails = Assay(
        name="tails",
        words=ASSAY.words,
        classes=("plain", "bent", "lost"),
        against=frozenset({"bent", "lost"}),
        keys={},
    )
    session = TallySession(Sample(assay="tails"), tails, Criteria())
    answers = ["plain"] * 130 + ["bent"] * 50 + ["lost"] * 20
    calls = tuple(session.call(Answer(name), "Tech") for name in answers)
    result = read_tally(Sample(calls=calls, assay="tails"), tails, Criteria()).result
    assert (result.reading.fraction, result.verdict) == (0.35, Verdict.FAIL)
    assert [share.fraction for share in result.reading.classes] == [0.65, 0.25, 0.1]
    assert read_tally(Sample(calls=calls), ASSAY, Criteria()).result is None


class Technician:
    """Presses keys at random, and keeps notes of the blind calls apart from the program's."""

    def __init__(self, lab, record, seed):
        self.lab, self.number, self.rng = lab, record.number, random.Random(seed)
        self.standing, self.behind_a_result = {}, defaultdict(set)
        self.calls, self.damaged_share = (), self.rng.choice([0.02, 0.5])

    @property
    def record(self):
        return self.lab.editor.refresh(self.number)

    def count(self):
        session, calls = count_session(self.lab, self.record), []
        for _ in range(self.rng.choice([3, 15, 60])):
            if key := session.next_head():
                self.standing[key] = CLASSES[self.rng.random() < self.damaged_share]
                calls.append(session.call(key, Answer(self.standing[key]), "Tech"))
        if calls and session.is_over:
            for key, mark in self.standing.items():
                self.behind_a_result[key].add(mark)
            self.damaged_share = 0  # having seen the result, they want a pass
        self.save(calls)

    def save(self, calls):
        if calls:
            self.lab.records.add_calls(self.number, calls)

    def undo_calls(self):
        session = count_session(self.lab, self.record)
        times = min(self.rng.choice([1, 5, 60]), len(self.standing))
        self.save([session.undo("Tech") for _ in range(times)])
        for _ in range(times):
            self.standing.popitem()

    def mark(self):
        keys = self.rng.choice([list(self.standing), counted_keys(self.record)[::2]])
        self.lab.reviews.mark(self.number, keys, self.rng.choice([Mark.INTACT, Mark.NOT_A_HEAD]))

    def confirm(self):
        self.lab.reviews.confirm(self.number, counted_keys(self.record))

    def undo_marks(self):
        self.lab.reviews.undo(self.number)

    def exclude(self):
        with suppress(AcrosomeError):
            field = self.rng.choice(self.record.analysis.sample.fields)
            self.lab.reviews.exclude_field(self.number, field.digest)

    def edit(self):
        product = self.rng.choice(["", "lenient", "strict"])
        self.lab.samples.edit(self.number, replace(self.record.details, product=product))

    def restart(self):
        self.lab = Lab(self.lab.home)
        resume(self.lab)

    def check(self):
        """Gives whether it was a pass."""
        record = self.record
        result, calls = record.analysis.result, record.analysis.sample.calls
        (listing,) = find_current(self.lab, Search())
        assert listing.next_step is step_for(self.lab, record)
        assert calls[: len(self.calls)] == self.calls
        self.calls = calls
        if result is None or result.verdict is not Verdict.PASS:
            return False
        worst = {key: Mark.DAMAGED in marks for key, marks in self.behind_a_result.items()}
        worst |= {key: True for key, mark in self.standing.items() if mark is Mark.DAMAGED}
        if called := worst.keys() | self.standing.keys():
            assert result.reading.basis is not Basis.MODEL and result.count.blind
            assert sum(worst.values()) <= result.criteria.limit_fraction * len(called)
        else:
            blind = [call for call in calls if call.selection is Selection.COUNT]
            assert {call.mark for call in blind} <= {Mark.INTACT, UNDONE}
        return True


def test_no_run_of_keys_gives_a_pass_against_the_blind_calls(lab, good):
    products = Product("lenient", 0.3, 50), Product("strict", 0.15, 200)
    lab.save_settings(replace(lab.settings, products=products))
    acts = "count count count undo_calls undo_calls mark confirm undo_marks exclude edit restart"
    lab.records.delete(good.number)
    passes = []
    for seed in range(8):
        technician = Technician(
            lab, lab.records.save(replace(good, number=f"N{seed}", edition=0)), seed
        )
        for _ in range(14):
            getattr(technician, technician.rng.choice(acts.split()))()
            passes.append(technician.check())
        lab.records.delete(technician.number)
    assert 0.1 < sum(passes) / len(passes) < 0.9
