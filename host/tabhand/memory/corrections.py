"""The lessons learned from corrections, by site."""

import threading
from collections.abc import Collection

from tabhand.protocol.corrections import Lesson, Lessons
from tabhand.store.shelf import Shelf

MAX_LESSONS = 500
_SHELF = Shelf("corrections", key="lessons", version=1)
_changing = threading.Lock()


def load() -> Lessons:
    if stored := _SHELF.read(Lessons):
        return stored
    kept = _SHELF.kept_aside()
    return Lessons(problem=f"What was learned was damaged; what is left is in {kept}." if kept else "")


def learn(lesson: Lesson | None, replacing: Collection[str] = ()) -> None:
    with _changing:
        kept = [each for each in load().lessons if each.id not in replacing]
        _SHELF.write(([lesson, *kept] if lesson else kept)[:MAX_LESSONS])


def forget(ids: Collection[str]) -> Lessons:
    learn(None, ids)
    return load()
