"""The host's settings, as stored and as the options page edits them."""

from typing import Literal

from tabhand.protocol.base import Wire

Decider = Literal["auto", "builtin", "laya"]
Runtime = Literal["torch", "mlx"]


class Settings(Wire):
    version: Literal[1] = 1
    decider: Decider = "auto"
    model: str = "v19s"
    """A named checkpoint, a Hugging Face repo, a folder, or the URL of a System One endpoint."""
    allow_remote_endpoint: bool = False
    """Lets `model` be an endpoint off this machine, to which page text is then sent."""
    endpoint_model: str = "jev-latest"
    """The model's name in requests to an endpoint."""
    endpoint_format: Literal["v3", "v5"] = "v5"
    runtime: Literal["auto", Runtime] = "auto"
    int8: bool = True
    """With PyTorch on a CPU, run browser steps on an int8 copy of the checkpoint."""
    writer_url: str = ""
    """An OpenAI-compatible server on this machine that plans, drafts and summarises. Empty for none."""
    writer_model: str = ""


class ModelInfo(Wire):
    name: str
    description: str
    downloaded: bool


class ModelList(Wire):
    models: list[ModelInfo]
    runtime: str | None
    """The Laya runtime that would be used, or null if none is installed."""
