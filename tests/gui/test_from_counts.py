from tests.support import analysed, count_by_eye, truth_of


def test_from_mixtures_to_an_approved_model(user, mixtures, small):
    user.start()
    user.choose(user.window.menus.from_counts)
    dialog = user.dialog
    assert not user.button("Train").isEnabled()
    user.select(dialog.optics, "stained bright field")
    user.click("Open samples and their table…", mixtures, mixtures / "known.csv")
    user.click("Use these counts")
    assert dialog.samples.item(5).text().startswith("mix 6: 95.0% damaged")
    user.click("Train")
    assert "Each sample, left out" in user.dialog.report.toPlainText()
    user.click("Approve…")
    user.fill("Vet")
    user.click("Approve")
    user.click("Close")
    user.drop(small)
    low, high = user.result.reading.interval
    assert low <= 0.25 <= high and user.result.reading.fraction < 0.4
    assert "our-model-v1: validated by Vet" in user.window.result_panel.model.text()


def test_too_few_samples_are_not_approved(user, mixtures, tmp_path):
    rows = (mixtures / "known.csv").read_text().splitlines()
    (table := tmp_path / "four.csv").write_text("\n".join(rows[:3] + rows[-2:]))
    user.start()
    user.choose(user.window.menus.from_counts)
    user.select(user.dialog.optics, "stained bright field")
    user.click("Open samples and their table…", mixtures, table)
    user.click("Use these counts")
    assert "needs at least 6" in user.dialog.remarks.text()
    user.click("Train")
    assert "cannot be approved" in user.dialog.report.toPlainText()
    assert not user.button("Approve…").isEnabled()


def test_only_samples_that_a_person_has_counted_closely_are_offered(user, lab, day, small):
    analysed(lab, day / "poor")
    begun, counted = analysed(lab, small), analysed(lab, day / "good")
    count_by_eye(lab, begun, truth_of(begun, 48, 0.25, 9).get, most=10)
    count_by_eye(lab, counted, truth_of(counted, 220, 0.05, 0).get)
    user.start()
    user.choose(user.window.menus.from_counts)
    user.select(user.dialog.optics, "stained bright field")
    samples = user.dialog.samples
    assert samples.count() == 1 and samples.item(0).text().startswith("good: ")
