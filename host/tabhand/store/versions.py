"""Every stored format has a version. A file of a later one is neither read nor overwritten."""

import json
from pathlib import Path

from tabhand.protocol.base import TabhandError


def too_new(what: Path | str) -> TabhandError:
    return TabhandError(
        "version_mismatch", f"{what} was written by a newer Tabhand; upgrade, or delete the file."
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
