"""Which of LM Studio's models run here. Only `lms` tells them from those of a linked computer."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from tabhand.protocol.base import TabhandError

OWNER = "organization_owner"
"""What LM Studio gives as each model's `owned_by`."""
_SECONDS = 15


def local_only(names: list[str]) -> list[str]:
    """A model that is on both computers is left out too, since either may answer."""
    here: set[str] = set()
    away: set[str] = set()
    for model in (*_ask("ls"), *_ask("ps")):
        known_as = filter(None, (model.get("modelKey"), model.get("identifier")))
        (away if model.get("deviceIdentifier") else here).update(known_as)
    return [name for name in names if not away or name in here - away]


def _ask(command: str) -> list[dict[str, Any]]:
    # A browser starts the host without the shell's PATH.
    program = shutil.which("lms", path=Path.home() / ".lmstudio/bin") or "lms"
    try:
        done = subprocess.run(
            [program, command, "--json"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
        return [dict(model) for model in json.loads(done.stdout)]
    except (OSError, subprocess.SubprocessError, ValueError, TypeError):
        raise TabhandError(
            "model_unavailable",
            f"LM Studio can pass text to another computer, and `lms {command} --json`, which says whether it "
            "would, did not answer. Make that command work, or use Ollama or llama.cpp.",
        ) from None
