"""What Tabhand has stored about its user, which an uninstall keeps unless it is told otherwise."""

import shutil
from contextlib import suppress
from pathlib import Path

from tabhand.home import home

# By name, since TABHAND_HOME may be a folder that holds other things.
_KINDS = {
    "the history of your runs": ("history", "recent-cleared"),
    "your routines and the last run": ("routines",),
    "your saved details": ("details.json", "details.damaged-*.json", ".details.json.*"),
    "your corrections": ("corrections.json", "corrections.damaged-*.json", ".corrections.json.*"),
    "the maps of your sites": ("sitemaps",),
    "your endpoint's key": ("endpoint-key.json", ".endpoint-key.json.*"),
    "your settings": ("settings.json", "settings.damaged-*.json", ".settings.json.*"),
}


def stored() -> dict[str, list[Path]]:
    found = {kind: [path for name in names for path in home().glob(name)] for kind, names in _KINDS.items()}
    return {kind: paths for kind, paths in found.items() if paths}


def delete() -> None:
    for path in (path for paths in stored().values() for path in paths):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    with suppress(OSError):
        home().rmdir()
