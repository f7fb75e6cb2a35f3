"""Where things are on disk."""

import os
from pathlib import Path

from platformdirs import user_data_path


def bundled(*parts: str) -> Path:
    """A file that ships with the program: inside the package in a wheel, beside it in a clone."""
    package = Path(__file__).resolve().parent
    root = package / "_data"
    return (root if root.is_dir() else package.parent).joinpath(*parts)


def home() -> Path:
    """The folder of the user's records, models and log. It may not exist yet."""
    override = os.environ.get("ACROSOME_HOME")
    return Path(override) if override else user_data_path("AcrosomeQC", appauthor=False)


def log_file() -> Path:
    return home() / "acrosome.log"
