"""The user's saved details."""

from collections.abc import Sequence

from tabhand.protocol.details import Detail, Details
from tabhand.store.shelf import Shelf

_SHELF = Shelf("details", key="details", version=1)


def load() -> Details:
    if stored := _SHELF.read(Details):
        return stored
    kept = _SHELF.kept_aside()
    return Details(problem=f"Your saved details were damaged; what is left is in {kept}." if kept else "")


def save(details: Sequence[Detail]) -> None:
    load()  # Keeps a damaged file aside, and refuses to overwrite a newer one.
    _SHELF.write(details)
