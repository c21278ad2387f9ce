"""Which runtime suits this machine, found without importing any."""

import platform
import sys
from importlib.util import find_spec

from tabhand.protocol.base import TabhandError
from tabhand.protocol.settings import Runtime

PACKAGES: dict[Runtime, tuple[str, str]] = {"torch": ("laya", "torch"), "mlx": ("laya_mlx", "mlx")}
"""For each runtime, Laya's package and the framework under it."""


def by_preference() -> list[Runtime]:
    apple_silicon = sys.platform == "darwin" and platform.machine() == "arm64"
    return ["mlx", "torch"] if apple_silicon else ["torch", "mlx"]


def find(wanted: Runtime | str = "auto") -> Runtime | None:
    allowed = (runtime for runtime in by_preference() if wanted in ("auto", runtime))
    return next((runtime for runtime in allowed if all(map(find_spec, PACKAGES[runtime]))), None)


def require(wanted: Runtime | str = "auto") -> Runtime:
    if runtime := find(wanted):
        return runtime
    extra = by_preference()[0] if wanted == "auto" else wanted
    raise TabhandError(
        "model_unavailable", f"Laya's runtime is not installed; install Tabhand with its `{extra}` extra."
    )
