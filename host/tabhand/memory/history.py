"""Past runs: a file for each, so that two browsers never share one and damage costs one run at most."""

import os
import re
import time
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from tabhand.home import folder, home, write_private
from tabhand.protocol.base import Wire
from tabhand.protocol.history import History, PastRun, Recent
from tabhand.store.versions import is_newer

_VERSION = 1
MAX_RUNS = 500
MAX_DAYS = 90
MAX_STEPS = 60
_RECENT_GOALS = 8
_PAGE_BYTES = 400_000  # Well inside the 1 MiB of a message to the extension.
_FOLDER = "history"
_ID = re.compile(r"\d{20}")


class _File(Wire):
    version: Literal[1]
    run: PastRun


def new_id() -> str:
    """Ids sort by time."""
    return f"{time.time_ns():020}"


class Store:
    def __init__(self, root: Path | None = None) -> None:
        self._root = root or home()
        self._off = self._root / _FOLDER / "off"
        self._recent_cleared = self._root / "recent-cleared"

    @property
    def is_on(self) -> bool:
        return not self._off.exists()

    def switch(self, on: bool) -> None:
        if on:
            self._off.unlink(missing_ok=True)
        else:
            folder(_FOLDER, self._root)
            write_private(self._off, "While this file exists, Tabhand keeps no history.\n")

    def update(self, run: PastRun) -> None:
        if self.is_on:
            content = _File(version=1, run=run).model_dump_json(exclude_defaults=True)
            write_private(folder(_FOLDER, self._root) / f"{run.id}.json", content)

    def add(self, run: PastRun) -> None:
        """Also drops the runs that are now too many or too old."""
        self.update(run)
        current = set(self._current())
        for path in self._files():
            if path not in current and not is_newer(path, _VERSION):
                self.clear(path.stem)

    def clear(self, only: str | None = None) -> None:
        """Also removes what is damaged, and the drafts that a killed host left."""
        for path in (self._root / _FOLDER).glob("*"):
            is_meant = only is None or path.name.lstrip(".").startswith(f"{only}.")
            if is_meant and path != self._off and not path.is_dir():
                path.unlink(missing_ok=True)

    def clear_recent(self) -> None:
        write_private(self._recent_cleared, "Runs older than this file are not offered as recent goals.\n")
        os.utime(self._recent_cleared, (now := time.time(), now))  # The file system's own clock is coarse.

    def recent(self) -> Recent:
        if not self.is_on:
            return Recent(cleared=True, off=True)
        since = self._recent_cleared.stat().st_mtime if self._recent_cleared.exists() else 0
        goals: list[str] = []
        for run in takewhile(lambda run: run.at > since and len(goals) < _RECENT_GOALS, self.runs()):
            if run.goal and run.goal not in goals and not (run.agent or run.routine):
                goals.append(run.goal)
        return Recent(goals=goals, cleared=since > 0)

    def runs(self) -> Iterator[PastRun]:
        """The newest first."""
        return filter(None, map(_read, self._current()))

    def find(self, name: str) -> PastRun | None:
        return _read(self._root / _FOLDER / f"{name}.json") if _ID.fullmatch(name) else None

    def page(
        self,
        before: str | None = None,
        search: str = "",
        limit: int = 30,
        max_bytes: int | None = _PAGE_BYTES,
    ) -> History:
        runs: list[PastRun] = []
        unreadable = size = 0
        for path in self._current():
            if before and path.stem >= before:
                continue
            if (run := _read(path)) is None:
                unreadable += 1
            elif _mentions(run, search):
                if len(runs) >= limit or (max_bytes and size > max_bytes):
                    return History(on=self.is_on, runs=runs, more=True, unreadable=unreadable)
                runs.append(run)
                size += len(run.model_dump_json().encode("ascii", "backslashreplace"))
        return History(on=self.is_on, runs=runs, unreadable=unreadable)

    def _files(self) -> list[Path]:
        files = (self._root / _FOLDER).glob("*.json")
        return sorted((path for path in files if _ID.fullmatch(path.stem)), reverse=True)

    def _current(self) -> list[Path]:
        oldest = time.time_ns() - MAX_DAYS * 86_400 * 10**9
        return [path for path in self._files()[:MAX_RUNS] if int(path.stem) > oldest]


def _read(path: Path) -> PastRun | None:
    try:
        return _File.model_validate_json(path.read_bytes()).run
    except (OSError, ValidationError):
        return None


def _mentions(run: PastRun, search: str) -> bool:
    steps = (words for step in run.steps for words in (step.label, step.summary))
    values = [*run.fills, *run.values.values()]
    text = " ".join([run.goal, run.meant, run.url, run.title, run.reason, *steps, *values]).casefold()
    return all(word in text for word in search.casefold().split())
