"""The `tabhand` command. Each sibling module adds its commands in `register(app)`.

Every module is imported on every call, so heavy imports belong inside the commands.
"""

import importlib
import io
import os
import pkgutil
import sys
from typing import Annotated

import typer

from tabhand import __version__
from tabhand.apps.terminal import complain
from tabhand.protocol.base import TabhandError


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"tabhand {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A local browser assistant for tabs where you are logged in."""


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    for module in pkgutil.iter_modules(__path__):
        register = getattr(importlib.import_module(f"{__name__}.{module.name}"), "register", None)
        if register:
            register(app)
    return app


def main() -> None:
    # The hub's client would print each retry ahead of our one sentence.
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or pipe in a code page that lacks most scripts.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        build_app()(prog_name="tabhand")
    except TabhandError as error:
        complain(error.message)
        sys.exit(1)
    except OSError as error:
        complain(f"{error.strerror or error}: {error.filename}." if error.filename else f"{error}.")
        sys.exit(1)
