"""Every stored format has a version. A file of a later one is neither read nor overwritten."""

import json
from pathlib import Path

from pydantic import ValidationError

from tabhand.protocol.base import TabhandError


def too_new(what: Path | str) -> TabhandError:
    return TabhandError(
        "version_mismatch", f"{what} was written by a newer Tabhand, and is left as it is; upgrade to use it."
    )


def refuse_unknown_fields(path: Path, error: Exception) -> None:
    """A file whose only fault is a field that this version lacks is not damaged, so it is not set aside."""
    faults = error.errors() if isinstance(error, ValidationError) else []
    if faults and all(fault["type"] == "extra_forbidden" for fault in faults):
        raise TabhandError(
            "version_mismatch",
            f"{path} has the unknown field {faults[0]['loc'][-1]!r}, so it is mistyped or was written by a "
            "newer Tabhand; mend it, or upgrade.",
        )


def is_newer(path: Path, version: int) -> bool:
    """Whether a JSON file is of a later version. One that is missing or damaged is not."""
    try:
        return bool(json.loads(path.read_bytes())["version"] > version)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


def refuse_newer(path: Path, version: int) -> None:
    if is_newer(path, version):
        raise too_new(path)
