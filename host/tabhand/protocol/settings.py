"""The host's settings, as stored and as the options page edits them."""

from typing import Literal

from tabhand.protocol.base import Wire

Decider = Literal["auto", "builtin", "laya"]


class Settings(Wire):
    version: Literal[1] = 1
    decider: Decider = "auto"
    model: str = "v19s"
    """A named checkpoint, a Hugging Face repo, a folder, or the URL of a System One endpoint."""
    allow_remote_endpoint: bool = False
    """Lets `model` be an endpoint off this machine, to which page text is then sent."""


class ModelInfo(Wire):
    name: str
    description: str
    downloaded: bool


class ModelList(Wire):
    models: list[ModelInfo]
    runtime: str | None
    """The Laya runtime that would be used, or null if none is installed."""
