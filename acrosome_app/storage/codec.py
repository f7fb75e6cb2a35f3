"""Between the program's values and the JSON that holds them."""

from dataclasses import fields, is_dataclass
from enum import StrEnum
from typing import Any, TypeVar

from cattrs import BaseValidationError
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override
from cattrs.preconf.json import make_converter

from acrosome_app.domain.messages import Message
from acrosome_app.domain.results import (
    GuidedReading,
    ModelReading,
    Reading,
    ReviewReading,
    SecondReading,
    TallyReading,
)
from acrosome_app.storage.spellings import member_spelt, spelling
from acrosome_app.storage.stored_keys import STORED_KEYS

T = TypeVar("T")

_CONVERTER = make_converter()
_READINGS: dict[str, type[Reading]] = {
    "model": ModelReading,
    "guided count": GuidedReading,
    "second count": SecondReading,
    "full review": ReviewReading,
    "tally": TallyReading,
}


def encode(value: object) -> Any:
    """As dictionaries, lists, text and numbers."""
    return _CONVERTER.unstructure(value)


def decode(content: object, kind: type[T]) -> T:
    """Raises `ValueError` if the content does not fit."""
    try:
        return _CONVERTER.structure(content, kind)
    except BaseValidationError as error:
        raise ValueError(f"not a stored {kind.__name__}") from error


def _is_domain_class(kind: Any) -> bool:
    """Storage's own classes exist only to be stored, so their fields are their keys."""
    return is_dataclass(kind) and kind.__module__.startswith("acrosome_app.domain")


def _renaming(kind: type) -> dict[str, Any]:
    """Raises `KeyError` for a class or field that has not been given its stored key."""
    return {field.name: override(rename=STORED_KEYS[kind][field.name]) for field in fields(kind)}


def _encode_message(message: Message) -> dict[str, object]:
    return {"code": message.code, "values": message.values} | (
        {"words": message.words} if message.words else {}
    )


def _decode_message(content: Any, _kind: object) -> Message | None:
    """Version 1 has an English sentence, alone or with its code, and "" for no message."""
    if not content:
        return None
    if isinstance(content, str):
        return Message("", words={"en": content})
    words = {"en": content["message"]} if "message" in content else content.get("words", {})
    return Message(content["code"], content.get("values", {}), words)


def _encode_reading(reading: Reading) -> dict[str, object]:
    kind = next(name for name, kind in _READINGS.items() if type(reading) is kind)
    return {"kind": kind} | _CONVERTER.unstructure(reading, type(reading))


_CONVERTER.register_unstructure_hook(StrEnum, spelling)
_CONVERTER.register_structure_hook(StrEnum, member_spelt)
_CONVERTER.register_unstructure_hook_factory(
    _is_domain_class, lambda kind: make_dict_unstructure_fn(kind, _CONVERTER, **_renaming(kind))
)
_CONVERTER.register_structure_hook_factory(
    _is_domain_class, lambda kind: make_dict_structure_fn(kind, _CONVERTER, **_renaming(kind))
)
_CONVERTER.register_unstructure_hook(Message, _encode_message)
_CONVERTER.register_structure_hook(Message, _decode_message)
_CONVERTER.register_unstructure_hook_func(lambda kind: kind is Reading, _encode_reading)
_CONVERTER.register_structure_hook_func(
    lambda kind: kind is Reading, lambda content, _kind: decode(content, _READINGS[content["kind"]])
)
