"""Errors whose message is written for the user and is shown as it stands."""


class AcrosomeError(Exception):
    """Something the user can understand and usually put right."""


class UnreadableImageError(AcrosomeError):
    """The message is the reason alone: the caller knows the file."""


class ModelError(AcrosomeError):
    """A model is missing, damaged or too new."""


class QuantificationError(AcrosomeError, ValueError):
    """The scores do not determine a prevalence."""
