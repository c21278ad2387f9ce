"""Asks the extension which texts must not be stored."""

from collections.abc import Sequence

from tabhand.bridge.peer import Peer, from_wire
from tabhand.protocol.secrecy import Screened, ScreenTexts

_SECONDS = 5


def may_hold_secret(extension: Peer, texts: Sequence[str]) -> list[bool]:
    """Raises TabhandError if the extension is gone. Then nothing may be stored."""
    call = ScreenTexts(method="screen_texts", texts=list(texts))
    return from_wire(Screened, extension.request(call, _SECONDS)).secret
