"""`tabhand decide`."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from tabhand.protocol.base import TabhandError


class Preset(StrEnum):
    guard = "guard"
    triage = "triage"
    router = "router"


def decide(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(help="JSON with `state` and `questions`. Default: standard input."),
    ] = "-",  # type: ignore[assignment]
    preset: Annotated[
        Preset | None, typer.Option(help="Ask one of Laya's question sets. The input may then be plain text.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="builtin, a checkpoint's name, repo or folder, or an endpoint's URL.")
    ] = None,
) -> None:
    """Answer typed questions about a state: JSON in, JSON out."""
    from pydantic import ValidationError

    from tabhand.decision.api import Model
    from tabhand.decision.laya.checkpoints import GENERAL
    from tabhand.decision.requests import MAX_BYTES, DecideRequest

    body = file.read(MAX_BYTES + 1)
    if len(body) > MAX_BYTES:
        raise TabhandError("bad_request", f"The input is larger than {MAX_BYTES // 2**20} MiB.")
    if not body.strip():
        raise TabhandError("bad_request", "The input is empty.")
    try:
        if preset:
            request = DecideRequest.model_validate({"state": _state(body), "preset": preset.value})
        else:
            request = DecideRequest.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the input"
        raise TabhandError("bad_request", f"Cannot use {place}: {first['msg']}.") from error
    with Model(model or (GENERAL if request.preset else None)) as loaded:
        # ASCII only, so that a terminal obeys nothing that the input put in the answer.
        print(json.dumps(loaded.fulfil(request).model_dump(mode="json"), indent=2))


def _state(body: bytes) -> object:
    """A preset's input is a request, a state, or plain text."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        parsed = None
    if isinstance(parsed, dict):
        return parsed.get("state", parsed)
    return parsed if isinstance(parsed, str | list) else body.decode(errors="replace").strip()


def register(app: typer.Typer) -> None:
    app.command()(decide)
