"""The per-user folder. Everything in it is owner-only."""

import os
import tempfile
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """Where the folder is; it may not exist yet."""
    override = os.environ.get("TABHAND_HOME")
    return Path(override).expanduser().absolute() if override else user_data_path("tabhand", appauthor=False)


def folder(name: str = "", root: Path | None = None) -> Path:
    """The home folder, or a folder directly inside it, made if missing."""
    root = root or home()
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = root / name
    if name:
        path.mkdir(mode=0o700, exist_ok=True)
        path.chmod(0o700)
    return path


def write_private(path: Path, content: str | bytes, *, executable: bool = False) -> None:
    """Replace a file atomically. On OSError, such as a full disk, the old content is still there."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if executable:
            draft.chmod(0o700)
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)
