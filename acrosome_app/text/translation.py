"""gettext for the chosen language. Mark a text with `_`, or with `N_` where it is defined early."""

import gettext as stdlib_gettext
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache

from acrosome_app import paths
from acrosome_app.domain.messages import Message

DOMAIN = "acrosome"
ENGLISH = "en"

LANGUAGES = {ENGLISH: "English", "es": "Español"}
"""Each under its own name, so that someone who reads no other can find it."""
_override: ContextVar[str] = ContextVar("language", default="")
_setting = ENGLISH


def language() -> str:
    return _override.get() or os.environ.get("ACROSOME_LANGUAGE") or _setting


def set_language(code: str) -> None:
    """For every thread, unless ACROSOME_LANGUAGE overrides it."""
    global _setting
    _setting = code


@contextmanager
def in_language(code: str) -> Iterator[None]:
    token = _override.set(code)
    try:
        yield
    finally:
        _override.reset(token)


def in_english() -> AbstractContextManager[None]:
    """For what other programs read."""
    return in_language(ENGLISH)


def _(text: str, /, **values: object) -> str:
    """The translation, with each `{name}` filled in."""
    return _catalogue(language()).gettext(text).format(**values) if text else ""


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """The form for this count, which fills `{count}`."""
    return _catalogue(language()).ngettext(singular, plural, count).format(count=count, **values)


def signed_words(message: Message) -> str:
    """As it was signed, in today's language if it was kept in that. Empty if it is not signed."""
    return message.words.get(language()) or message.words.get(ENGLISH, "")


def N_(text: str) -> str:
    """Marks a text for the catalogue, and leaves it to be translated when it is shown."""
    return text


@cache
def _catalogue(code: str) -> stdlib_gettext.NullTranslations:
    folder = paths.bundled("resources", "locale")
    return stdlib_gettext.translation(DOMAIN, folder, [code], fallback=True)
