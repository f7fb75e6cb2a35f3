from tests.laboratory import first_samples


def test_a_laboratory_that_defeats_the_starter_has_verdicts_at_once_and_soon_a_model(tmp_path):
    """On small, clear samples. `benchmarks/test_long_runs.py` has those of every kind."""
    fractions = (0.6, 0.02) * 5
    found = first_samples(tmp_path, 9, new_samples=2, fractions=fractions, heads=48, new_heads=60)
    assert found.starter_error > 0.1
    assert found.samples < len(fractions)
    assert found.verdicts >= found.samples - 1
    assert found.own_error < 0.03
