"""The options page's search for a language-model server."""

from typing import TYPE_CHECKING

from tabhand.protocol.writer import FindWriters, Writers

if TYPE_CHECKING:
    from tabhand.apps.host.routes import Caller, Routes


def _find(call: FindWriters, caller: "Caller") -> Writers:
    from tabhand.writer.discovery import describe, discover

    return Writers(servers=[describe(call.url.strip())] if call.url else discover())


def register(routes: "Routes") -> None:
    routes.add(FindWriters, _find, "extension")
