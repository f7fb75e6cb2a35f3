from dataclasses import replace

import pytest

from acrosome_app.domain.results import Criteria
from acrosome_app.gui.controller import Page
from acrosome_app.lab.lab import Lab
from tests.gui.test_decisions import press
from tests.whole_cells import POOR, Slide


@pytest.fixture(scope="module")
def poor(tmp_path_factory):
    return Slide(tmp_path_factory.mktemp("poor"), POOR, fields=8)


def test_it_stays_out_of_sight_until_it_is_asked_for(user, poor):
    window = user.start()
    user.drop(poor.folder)
    panel, review = window.sample_panel, window.sample_panel.review
    assert not panel.assays.isVisible() and not window.menus.next_assay.isVisible()
    user.choose(window.menus.also_read["morphology"])
    assert window.result_panel.outcome.caption.text() == "Normal cells: provisional"
    user.choose(window.menus.tabs[1])
    user.select(review.order, "Proximal droplet")
    sample = window.controller.record.analysis.sample
    with_one = ["proximal_droplet" in poor.keys_for(sample, key)[1] for key in review.keys]
    assert len(with_one) > 10 and sum(with_one) > 0.8 * len(with_one)
    user.pick(review.gallery, 0)
    user.press(review.gallery, "4")
    assert window.controller.record.analysis.defects[review.keys[0]] == ("detached",)
    press(user, "Ctrl+Z")
    assert "proximal droplet" in window.controller.record.analysis.defects[review.keys[0]]
    press(user, "F6")
    assert window.result_panel.outcome.caption.text().startswith("Damaged acrosomes")


def test_from_a_products_needs_through_one_count_to_the_herd(user, home, poor):
    window = user.start()
    user.choose(window.menus.settings)
    user.dialog.limits.general.needs.click()
    user.dialog.assays["morphology"].setChecked(True)
    user.dialog.limits["morphology"].setValue(75)
    user.click("OK")
    user.click("Save")
    assert Lab(home).settings.criteria.limit_of("morphology") == 0.25
    user.drop(poor.folder)
    press(user, "F4")
    user.fill("Ana")
    user.click("Start")
    count, sample = user.dialog, window.controller.record.analysis.sample
    while views := count.session.next_heads():
        pressed, noted = poor.keys_for(sample, key := next(iter(views.values())))
        assert count.tail_view.crop == sample.head(key).aspects["morphology"].thumbnail
        for action in (*map(count.keys.defects.get, noted), count.keys.calls[pressed]):
            action.trigger()
    user.settle()
    assert [card.verdict.text() for card in count.outcomes.values()] == ["✓ Pass", "✗ Fail"]
    user.click("Sign off…")
    assert user.dialog.checks.headline.text() == "✗ Fails: normal cells"
    user.dialog.fields["animal"].widget.setText("Rex")
    user.click("Save these details")
    user.click("Reject")
    user.go_to(Page.HERD)
    user.select(window.herd.assays, "Morphology")
    (rex,) = window.herd.table.rows
    assert rex.latest.damaged_fraction == window.controller.record.results[1].reading.fraction


def test_one_tally_serves_both(user, home):
    lab = Lab(home)
    both = Criteria(minimum_heads=40, assays=("acrosome", "morphology"))
    lab.save_settings(replace(lab.settings, criteria=both))
    window = user.start()
    press(user, "Ctrl+Shift+N")
    user.fill("a")
    user.click("Start the tally")
    for key in [*"QI" * 24, *"WD", "Backspace", *"I" * 16]:
        user.press(user.dialog, key)
    user.click("Close")
    counts = [result.count for result in window.controller.record.results]
    assert [(count.against, count.cells) for count in counts] == [(0, 40), (24, 40)]
