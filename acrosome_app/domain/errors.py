"""Errors whose message is written for the user and is shown as it stands."""


class AcrosomeError(Exception):
    """Something the user can understand and usually put right."""


class UnreadableImageError(AcrosomeError):
    """The message is the reason alone: the caller knows the file."""


class ModelError(AcrosomeError):
    """A model is missing, damaged or too new."""


class QuantificationError(AcrosomeError, ValueError):
    """The scores do not determine a prevalence."""


class UnknownClassError(AcrosomeError):
    """Class folders whose names must be asked about, because a guess could swap the classes."""

    def __init__(self, names: list[str]) -> None:
        quoted = ", ".join(f'"{name}"' for name in names)
        super().__init__(f"It is not clear which class these folders hold: {quoted}.")
        self.names = names
