"""The extension's one rule for text that must stay out of storage, offered to the host."""

from typing import Literal

from tabhand.protocol.base import Wire


class ScreenTexts(Wire):
    """Answered with Screened."""

    method: Literal["screen_texts"]
    texts: list[str]
    by_words: bool = True
    """Also count a text that speaks of a password or a login, and not only what redaction would mask."""


class Screened(Wire):
    secret: list[bool] = []
    """For each text, whether it may hold a password, a key or a card number."""
