"""`tabhand demo`."""

import os
import sys
from typing import Annotated

import typer

from tabhand.apps.terminal import say


def demo(
    headless: Annotated[
        bool, typer.Option("--headless", help="Run one goal with no window, and check its result.")
    ] = False,
) -> None:
    """Try Tabhand on a bundled shop, in a scratch browser that leaves your own profile alone."""
    from tabhand.apps.demo.tour import tour

    has_display = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not headless and not has_display:
        say("There is no display, so the demo runs headless.")
    if not tour(headless=headless or not has_display):
        raise typer.Exit(1)


def register(app: typer.Typer) -> None:
    app.command()(demo)
