"""The host's side of the control socket: a WebSocket on which local programs start runs."""

import logging
import secrets
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus

from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve

from tabhand.bridge.endpoints import listening
from tabhand.bridge.framing import MAX_OUTGOING
from tabhand.bridge.peer import Message, Peer
from tabhand.protocol.base import Wire

_SILENT = logging.Logger("websockets", logging.CRITICAL + 1)  # It would log headers, and so the token.


@contextmanager
def control_socket(
    handle: Callable[[Peer, Message], Wire | None],
    on_close: Callable[[Peer], None],
    loopback: bool = sys.platform == "win32",
) -> Iterator[None]:
    """Serve clients on background threads. Each connection is a Peer."""

    def converse(connection: ServerConnection) -> None:
        def send(payload: bytes) -> None:
            try:
                connection.send(payload, text=True)
            except ConnectionClosed:
                raise BrokenPipeError from None

        peer: Peer = Peer(send, lambda request: handle(peer, request))
        with suppress(ConnectionClosed):
            while True:
                peer.receive(connection.recv(decode=False))
        peer.close()
        on_close(peer)

    with listening(loopback) as (listener, token):

        def admit(connection: ServerConnection, request: Request) -> Response | None:
            # A browser always sends Origin, so no page or extension gets past this.
            if "Origin" in request.headers:
                return connection.respond(HTTPStatus.FORBIDDEN, "Web pages may not connect.\n")
            shown = "".join(request.headers.get_all("Authorization")).encode(errors="replace")
            if token and not secrets.compare_digest(shown, f"Bearer {token}".encode()):
                return connection.respond(HTTPStatus.UNAUTHORIZED, "The token is missing or wrong.\n")
            return None

        with serve(
            converse,
            sock=listener,
            unix=not loopback,
            process_request=admit,
            compression=None,
            ping_interval=None,
            max_size=MAX_OUTGOING,
            logger=_SILENT,
        ) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield
