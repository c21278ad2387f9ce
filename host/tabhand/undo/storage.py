"""Each run's deeds, in a file beside the run's own, so that whatever deletes a run deletes them too."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tabhand.home import folder, home, write_private
from tabhand.store.versions import refuse_newer
from tabhand.undo.deeds import Deed, Deeds

_FOLDER, _SUFFIX = "history", ".undo.json"
_HELD_RUNS = 12
_held: dict[str, list[Deed]] = {}
"""Of the latest runs that are in no file: those of an incognito tab, or with the history off."""


def _path(run: str) -> Path:
    return home() / _FOLDER / f"{run}{_SUFFIX}"


def keep(run: str, deeds: Sequence[Deed], on_disk: bool) -> None:
    if on_disk:
        folder(_FOLDER)
        write_private(_path(run), Deeds(deeds=list(deeds)).model_dump_json())
        return
    _held[run] = list(deeds)
    if len(_held) > _HELD_RUNS:
        del _held[next(iter(_held))]


def load(run: str) -> list[Deed]:
    """Empty if there are none, or the file is damaged."""
    if run in _held:
        return _held[run]
    refuse_newer(_path(run), 1)
    try:
        return Deeds.model_validate_json(_path(run).read_bytes()).deeds
    except (OSError, ValueError):
        return []


def replace(run: str, left: Sequence[Deed]) -> None:
    """After an undo, only what is still to be undone stays."""
    if run in _held:
        _held[run] = list(left)
    elif left and _path(run).exists():
        keep(run, left, on_disk=True)
    else:
        _path(run).unlink(missing_ok=True)


def files(root: Path) -> Iterator[Path]:
    return (root / _FOLDER).glob(f"*{_SUFFIX}")


def runs() -> set[str]:
    return {path.name.removesuffix(_SUFFIX) for path in files(home())}


def forget(only: str | None = None) -> None:
    for run in [run for run in _held if only in (None, run)]:
        del _held[run]


def erase() -> None:
    for run in runs():
        _path(run).unlink(missing_ok=True)
