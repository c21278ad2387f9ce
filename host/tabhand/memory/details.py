"""The user's saved details. A file that cannot be read is kept aside, never overwritten."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

from tabhand.home import home, write_private
from tabhand.protocol.base import TabhandError
from tabhand.protocol.details import Detail, Details

_VERSION = 1
_ASIDE = "details.damaged-{}.json"


def _path() -> Path:
    return home() / "details.json"


def load() -> Details:
    try:
        stored = json.loads(_path().read_bytes())
        if stored["version"] > _VERSION:
            raise TabhandError(
                "version_mismatch", f"{_path()} was written by a newer Tabhand; upgrade, or delete the file."
            )
        return Details(details=stored["details"])
    except FileNotFoundError:
        pass
    except OSError as error:
        raise TabhandError("internal", f"Cannot read {_path()}: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError, RecursionError):
        _path().rename(home() / _ASIDE.format(time.time_ns()))
    kept = max(home().glob(_ASIDE.format("*")), default=None)
    return Details(problem=f"Your saved details were damaged; what is left is in {kept}." if kept else "")


def save(details: Sequence[Detail]) -> None:
    load()  # Keeps a damaged file aside, and refuses to overwrite a newer one.
    entries = [detail.model_dump(exclude_defaults=True) for detail in details]
    content = json.dumps({"version": _VERSION, "details": entries}, indent=2, ensure_ascii=False)
    try:
        write_private(_path(), content + "\n")
    except OSError as error:
        raise TabhandError("internal", f"Cannot save {_path()}: {error.strerror}.") from error
