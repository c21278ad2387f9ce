"""Asks the extension which texts must not be stored."""

from collections.abc import Sequence

from tabhand.bridge.peer import Peer, from_wire
from tabhand.protocol.secrecy import Screened, ScreenTexts

_SECONDS = 5


def may_hold_secret(extension: Peer, texts: Sequence[str], by_words: bool = True) -> list[bool]:
    """Raises TabhandError if the extension is gone. Then nothing may be stored."""
    call = ScreenTexts(method="screen_texts", texts=list(texts), by_words=by_words)
    return from_wire(Screened, extension.request(call, _SECONDS)).secret
