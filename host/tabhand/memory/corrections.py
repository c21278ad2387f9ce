"""The lessons learned from corrections, by site. A file that cannot be read is kept aside."""

import json
import threading
import time
from collections.abc import Collection, Sequence
from pathlib import Path

from tabhand.home import home, write_private
from tabhand.protocol.base import TabhandError
from tabhand.protocol.corrections import Lesson, Lessons

MAX_LESSONS = 500
_VERSION = 1
_ASIDE = "corrections.damaged-{}.json"
_changing = threading.Lock()


def _path() -> Path:
    return home() / "corrections.json"


def load() -> Lessons:
    try:
        stored = json.loads(_path().read_bytes())
        if stored["version"] > _VERSION:
            raise TabhandError(
                "version_mismatch", f"{_path()} was written by a newer Tabhand; upgrade, or delete the file."
            )
        return Lessons(lessons=stored["lessons"])
    except FileNotFoundError:
        pass
    except OSError as error:
        raise TabhandError("internal", f"Cannot read {_path()}: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError, RecursionError):
        _path().rename(home() / _ASIDE.format(time.time_ns()))
    kept = max(home().glob(_ASIDE.format("*")), default=None)
    return Lessons(problem=f"What was learned was damaged; what is left is in {kept}." if kept else "")


def _save(lessons: Sequence[Lesson]) -> None:
    entries = [lesson.model_dump(exclude_defaults=True) for lesson in lessons[:MAX_LESSONS]]
    content = json.dumps({"version": _VERSION, "lessons": entries}, indent=2, ensure_ascii=False)
    try:
        write_private(_path(), content + "\n")
    except OSError as error:
        raise TabhandError("internal", f"Cannot save {_path()}: {error.strerror}.") from error


def learn(lesson: Lesson | None, replacing: Collection[str] = ()) -> None:
    with _changing:
        kept = [each for each in load().lessons if each.id not in replacing]
        _save([lesson, *kept] if lesson else kept)


def forget(ids: Collection[str]) -> Lessons:
    learn(None, ids)
    return load()
