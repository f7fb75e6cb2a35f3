"""Products, ejaculates and the herd."""

from dataclasses import replace
from datetime import date

import pytest

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.records import Details, Search, Step
from acrosome_app.domain.results import Verdict
from acrosome_app.domain.settings import Product
from acrosome_app.lab.herd import ejaculates
from acrosome_app.lab.herd.overview import overview
from acrosome_app.lab.records.worklist import worklist
from acrosome_app.readings.next_step import listing_of
from tests.stud import PRODUCTS, fill_stud, signed, tallied
from tests.support import SCOPE, analysed, write_sample

DOSE = Details(
    "a", "Rex", collected=date(2026, 3, 2), batch="B7", product="Stored", extender="BTS", hours=72
)


def use_products(lab, products=PRODUCTS):
    lab.save_settings(replace(lab.settings, products=products))


def groups_of(lab, record):
    return ejaculates.replicate_groups(ejaculates.reads_of(listing_of(record), lab.records))


@pytest.mark.parametrize(
    ("product", "verdict"),
    [("", Verdict.FAIL), ("Stored", Verdict.COUNT_MORE), (" thawed", Verdict.PASS)],
)
def test_each_product_is_judged_by_its_own_limit(lab, product, verdict):
    use_products(lab)
    assert tallied(lab, Details("a", product=product), 60).analysis.result.verdict is verdict


def test_a_changed_limit_outdates_only_that_products_unsigned_samples(lab):
    use_products(lab)
    signed(lab, tallied(lab, Details("signed", product="Thawed"), 10))
    for product in ("Fresh", "Thawed"):
        tallied(lab, Details(product, product=product), 10)
    use_products(lab, (PRODUCTS[0], Product("Thawed", 0.5, 400)))
    needs = {one.sample_id: one.next_step for one in worklist(lab, Search(), 9).listings}
    assert needs == {"signed": Step.NOTHING, "Fresh": Step.SIGNATURE, "Thawed": Step.NEW_VERDICT}


def test_reads_of_one_ejaculate_form_a_storage_curve(lab):
    last = fill_stud(lab, weeks=2)
    (curve,) = ejaculates.storage_curves(groups_of(lab, last))
    assert [time.hours for time in curve.times] == [0, 24, 48, 72]
    assert [time.damaged_fraction for time in curve.times[1:]] == pytest.approx(
        [27 / 200, 33 / 200, 85 / 400]
    )


@pytest.mark.parametrize(
    "other",
    [{"animal": "Max"}, {"batch": "B8"}, {"hours": 0}, {"product": "Thawed"}, {"extender": "BTS+"}],
)
def test_reads_of_different_doses_are_never_pooled(lab, other):
    reads = [tallied(lab, details, 30) for details in (DOSE, replace(DOSE, **other))]
    assert {len(group.reads) for group in groups_of(lab, reads[0])} == {1}
    chosen = ejaculates.compare_chosen([listing_of(read) for read in reads], lab.records)
    assert (chosen.agree, chosen.damaged_fraction) == (True, None)


@pytest.mark.parametrize(
    ("name", "scope", "plotted"),
    [(None, SCOPE, 2), ("boar-stained", SCOPE, 1), (None, replace(SCOPE, contrast=0.3), 1)],
)
def test_a_trend_holds_counts_and_approved_models_but_no_provisional_or_unreliable_figure(
    lab, tmp_path, name, scope, plotted
):
    lab.save_settings(replace(lab.settings, count_one_in=0))
    if name:
        lab.library.activate(name)
    tallied(lab, Details("counted", "Rex"), 20, days_ago=1)
    analysed(lab, write_sample(tmp_path, 60, 0.5, 0, scope), Details("read", "Rex"))
    (rex,) = overview(lab)
    assert [read.sample_id for read in rex.results] == ["counted", "read"][:plotted]


def test_replicates_that_disagree_are_not_pooled(lab):
    tallied(lab, DOSE, 20)
    (group,) = groups_of(lab, tallied(lab, replace(DOSE, animal="rex", batch="b7"), 60))
    assert (len(group.reads), group.agree, group.interval) == (2, False, None)


def test_a_sample_with_no_result_cannot_be_compared(lab):
    reads = tallied(lab, DOSE, 20), lab.samples.start_tally(replace(DOSE, sample_id="empty"))
    with pytest.raises(AcrosomeError, match='"empty" has no reliable result'):
        ejaculates.compare_chosen([listing_of(read) for read in reads], lab.records)


def test_the_boar_that_gets_worse_leads_the_herd_and_storage_is_not_his_fault(lab):
    fill_stud(lab)
    worst, *others = overview(lab)
    assert (worst.animal.name, worst.rising) == ("Pietrain 303", True)
    assert not any(one.rising for one in others)
    latest = [one.latest.damaged_fraction for one in others]
    assert latest == sorted(latest, reverse=True)
    assert {(len(one.results), one.latest.hours) for one in others} == {(8, 0)}


def test_spellings_share_a_history_and_a_merge_can_be_undone(lab):
    def histories():
        return {one.animal.name: len(one.results) for one in overview(lab)}

    for day, name in enumerate(("Pietrain 303", "pietrain  303", "PIETRAIN-303", "P303"), 1):
        record = signed(lab, tallied(lab, Details("a", name, collected=date(2026, 3, day)), 9))
    assert histories() == {"Pietrain 303": 3, "P303": 1}
    lab.herd.merge("P303", "pietrain 303")
    assert histories() == {"Pietrain 303": 4}
    assert lab.editor.open(record.number).details.animal == "P303"
    lab.herd.separate("Pietrain 303")
    assert histories() == {"Pietrain 303": 3, "P303": 1}
