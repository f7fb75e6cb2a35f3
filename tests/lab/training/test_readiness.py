from tests.laboratory import first_samples


def test_a_laboratory_that_defeats_the_starter_has_verdicts_at_once_and_soon_a_model(tmp_path):
    found = first_samples(tmp_path, seed=9, new_samples=3)
    assert found.starter_error > 0.1
    assert found.samples < 15
    assert found.verdicts >= found.samples - 1
    assert found.own_error < 0.03
