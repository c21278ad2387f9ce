"""`tabhand run`: a goal in the user's own browser."""

import json
import signal
import sys
import threading
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from tabhand.apps.terminal import complain, show_progress, show_result
from tabhand.protocol.messages import Start
from tabhand.protocol.runs import RunResult


def run(
    goal: Annotated[str, typer.Argument(help="What to do, in your own words.")],
    tab: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Use the tab whose title or URL has this text.")
    ] = None,
    decider: Annotated[
        str | None, typer.Option(metavar="auto|builtin|laya", help="What chooses the steps.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="A Laya checkpoint's name, repo or folder, or an endpoint's URL.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")] = False,
) -> None:
    """Run a goal in the active tab. You approve its steps in the page; Ctrl+C stops it."""
    stop = threading.Event()

    def interrupt(*_: object) -> None:
        stop.set()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl+C does not wait for the host.

    signal.signal(signal.SIGINT, interrupt)

    from tabhand.bridge.client import request_run

    if model and Path(model).expanduser().is_dir():
        model = str(Path(model).expanduser().absolute())  # The host has another working folder.
    try:
        start = Start.model_validate(
            {"method": "start", "goal": _text(goal), "tab_text": tab and _text(tab)}
            | {"decider": decider, "model": model and _text(model)}
        )
    except ValidationError:
        result = RunResult(status="error", reason="--decider must be auto, builtin or laya.")
    else:
        if sys.stderr.isatty() and not as_json:
            complain("Approve the steps in the browser. Ctrl+C stops the run.")
        result = request_run(start, on_progress=(lambda _: None) if as_json else show_progress, stop=stop)
    if as_json:
        print(json.dumps(result.model_dump(mode="json")))
    else:
        show_result(result)
    raise typer.Exit(0 if result.status in ("done", "unverified") else 1)


def _text(argument: str) -> str:
    """Bytes that the locale could not decode reach us as lone surrogates."""
    return argument.encode(errors="replace").decode()


def register(app: typer.Typer) -> None:
    app.command()(run)
