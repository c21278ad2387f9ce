"""The extension's one rule for what may be stored, offered to the host."""

import re
from typing import Literal

from tabhand.protocol.base import Wire

MASK = "[redacted]"
_MASKED = re.compile(r"\[redacted\]|[=/]redacted\b")


def is_masked(text: str) -> bool:
    """Whether a secret was taken out of it, or out of an address in it."""
    return _MASKED.search(text) is not None


class StoredText(Wire):
    text: str
    field: str = ""
    """The name of the field, parameter or detail whose value it is."""


class ScreenTexts(Wire):
    """Answered with Screened."""

    method: Literal["screen_texts"]
    texts: list[StoredText] = []
    run: str = ""
    """The run that they come from. The secrets of its goal are masked too."""
    ended: bool = False
    """The run will learn no more. Until then, a word that may yet prove secret is masked."""


class Screened(Wire):
    texts: list[str] = []
    """The same texts, each secret replaced by the mask."""
