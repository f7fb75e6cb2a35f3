"""Products, ejaculates and the herd."""

from dataclasses import replace
from datetime import date

import pytest

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.records import Details, Need, Search
from acrosome_app.domain.results import Verdict
from acrosome_app.domain.settings import Product
from acrosome_app.lab.herd import ejaculates
from acrosome_app.lab.herd.overview import overview
from acrosome_app.lab.records.worklist import worklist
from tests.stud import PRODUCTS, fill_stud, signed, tallied

DOSE = Details(
    "a", "Rex", collected=date(2026, 3, 2), batch="B7", product="Stored", extender="BTS", hours=72
)


def use_products(service, products=PRODUCTS):
    service.save_settings(replace(service.settings, products=products))


def groups_of(service, record):
    return ejaculates.replicate_groups(ejaculates.reads_of(record.listing(), service.records))


@pytest.mark.parametrize(
    ("product", "verdict"),
    [("", Verdict.FAIL), ("Stored", Verdict.COUNT_MORE), (" thawed", Verdict.PASS)],
)
def test_each_product_is_judged_by_its_own_limit(service, product, verdict):
    use_products(service)
    assert tallied(service, Details("a", product=product), 60).analysis.result.verdict is verdict


def test_a_changed_limit_outdates_only_that_products_unsigned_samples(service):
    use_products(service)
    signed(service, tallied(service, Details("signed", product="Thawed"), 10))
    for product in ("Fresh", "Thawed"):
        tallied(service, Details(product, product=product), 10)
    use_products(service, (PRODUCTS[0], Product("Thawed", 0.5, 400)))
    needs = {one.sample_id: one.need for one in worklist(service, Search(), 9).listings}
    assert needs == {"signed": Need.NOTHING, "Fresh": Need.SIGNATURE, "Thawed": Need.NEW_VERDICT}


def test_reads_of_one_ejaculate_form_a_storage_curve(service):
    last = fill_stud(service, weeks=2)
    (curve,) = ejaculates.storage_curves(groups_of(service, last))
    assert [time.hours for time in curve.times] == [0, 24, 48, 72]
    assert [time.damaged_fraction for time in curve.times[1:]] == pytest.approx(
        [27 / 200, 33 / 200, 85 / 400]
    )


@pytest.mark.parametrize(
    "other",
    [{"animal": "Max"}, {"batch": "B8"}, {"hours": 0}, {"product": "Thawed"}, {"extender": "BTS+"}],
)
def test_reads_of_different_doses_are_never_pooled(service, other):
    reads = [tallied(service, details, 30) for details in (DOSE, replace(DOSE, **other))]
    assert {len(group.reads) for group in groups_of(service, reads[0])} == {1}
    chosen = ejaculates.compare_chosen([read.listing() for read in reads], service.records)
    assert (chosen.agree, chosen.damaged_fraction) == (True, None)


def test_replicates_that_disagree_are_not_pooled(service):
    tallied(service, DOSE, 20)
    (group,) = groups_of(service, tallied(service, replace(DOSE, animal="rex", batch="b7"), 60))
    assert (len(group.reads), group.agree, group.interval) == (2, False, None)


def test_a_sample_with_no_result_cannot_be_compared(service):
    reads = tallied(service, DOSE, 20), service.start_tally(replace(DOSE, sample_id="empty"))
    with pytest.raises(AcrosomeError, match='"empty" has no reliable result'):
        ejaculates.compare_chosen([read.listing() for read in reads], service.records)


def test_the_boar_that_gets_worse_leads_the_herd_and_storage_is_not_his_fault(service):
    fill_stud(service)
    worst, *others = overview(service)
    assert (worst.animal.name, worst.rising) == ("Pietrain 303", True)
    assert not any(one.rising for one in others)
    latest = [one.latest.damaged_fraction for one in others]
    assert latest == sorted(latest, reverse=True)
    assert {(len(one.results), one.latest.hours) for one in others} == {(8, 0)}


def test_spellings_share_a_history_and_a_merge_can_be_undone(service):
    def histories():
        return {one.animal.name: len(one.results) for one in overview(service)}

    for day, name in enumerate(("Pietrain 303", "pietrain  303", "PIETRAIN-303", "P303"), 1):
        record = signed(
            service, tallied(service, Details("a", name, collected=date(2026, 3, day)), 9)
        )
    assert histories() == {"Pietrain 303": 3, "P303": 1}
    service.herd.merge("P303", "pietrain 303")
    assert histories() == {"Pietrain 303": 4}
    assert service.open(record.number).details.animal == "P303"
    service.herd.separate("Pietrain 303")
    assert histories() == {"Pietrain 303": 3, "P303": 1}
