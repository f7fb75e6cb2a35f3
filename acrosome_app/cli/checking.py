"""`selftest`."""

import typer

from acrosome_app.cli.terminal import with_progress


def selftest() -> None:
    """Check the installation, and print a summary to file."""
    from acrosome_app.selftest import run_selftest

    outcome = with_progress(run_selftest())
    print(outcome.summary)
    raise typer.Exit(0 if outcome.passed else 1)
