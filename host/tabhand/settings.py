"""The stored settings. A file that cannot be read as settings is kept aside, never overwritten."""

import time
from pathlib import Path

from pydantic import ValidationError

from tabhand.home import home, write_private
from tabhand.protocol.base import TabhandError
from tabhand.protocol.settings import Settings
from tabhand.store.versions import refuse_newer, refuse_unknown_fields

_ASIDE = "settings.damaged-{}.json"


def path() -> Path:
    return home() / "settings.json"


def load() -> Settings:
    try:
        stored = path().read_bytes()
        try:
            return Settings.model_validate_json(stored)
        except ValidationError as error:
            refuse_newer(path(), Settings().version)
            refuse_unknown_fields(path(), error)
            path().rename(home() / _ASIDE.format(time.time_ns()))
    except FileNotFoundError:
        pass
    except OSError as error:
        raise TabhandError("internal", f"Cannot read {path()}: {error.strerror}.") from error
    return Settings()


def save(settings: Settings) -> None:
    load()  # Keeps a damaged file aside, and refuses to overwrite a newer one.
    try:
        write_private(path(), settings.model_dump_json(indent=2) + "\n")
    except OSError as error:
        raise TabhandError("internal", f"Cannot save {path()}: {error.strerror}.") from error


def problem() -> str | None:
    """Says that the settings were damaged, until new ones are saved."""
    kept = sorted(home().glob(_ASIDE.format("*")))
    if not kept or path().exists():
        return None
    return f"The settings were damaged, so the defaults apply until you save new ones; see {kept[-1]}."
