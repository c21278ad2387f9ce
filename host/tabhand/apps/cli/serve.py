"""`tabhand serve`."""

import os
import socket
from typing import Annotated

import typer

from tabhand.apps.terminal import say
from tabhand.protocol.base import TabhandError


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8791,
    model: Annotated[
        str | None,
        typer.Option(help="builtin, or a checkpoint's name, repo or folder. Default: as in the settings."),
    ] = None,
) -> None:
    """Answer System One requests on loopback. TABHAND_API_KEY sets a bearer key."""
    import uvicorn

    from tabhand import settings
    from tabhand.apps.http import create_app
    from tabhand.decision import catalog
    from tabhand.decision.api import Model
    from tabhand.decision.laya import runtimes
    from tabhand.decision.laya.endpoint import is_endpoint

    if model is None and is_endpoint(settings.load().model):
        # That endpoint may be this very server.
        model = "v19s" if runtimes.find() and catalog.is_here("v19s") else catalog.BUILTIN
    with Model(model) as loaded:
        engine = loaded.load()
        try:
            listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
            raise TabhandError("busy", f"Cannot listen on port {port} ({cause}); try --port.") from error
        say(f"Serving {loaded.name} on {engine} at http://127.0.0.1:{listener.getsockname()[1]}")
        app = create_app(loaded, os.environ.get("TABHAND_API_KEY"))
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2)
        uvicorn.Server(config).run([listener])


def register(app: typer.Typer) -> None:
    app.command()(serve)
