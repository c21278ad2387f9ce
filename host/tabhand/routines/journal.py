"""Which rows a routine has run, and from which files. It holds digests of their values, never the values.

A line is `id state`, and a row's first line goes on with its file's id and its keys (see `repeats`).
Version 1 had neither: its id was a digest of the values as they were spelled.
"""

import os
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from tabhand.home import write_private
from tabhand.protocol.base import TabhandError
from tabhand.protocol.routines import RowState
from tabhand.store.versions import too_new

_VERSION = 2
_HEADER = "tabhand rows "
_STATES: dict[str, RowState] = {state: state for state in get_args(RowState)}


@dataclass(frozen=True)
class Entry:
    id: str
    state: RowState
    file: str = ""
    """Empty for a row of version 1."""
    keys: tuple[str, ...] = ()

    @property
    def may_be_stored(self) -> bool:
        return self.state not in ("failed", "pending")


class Journal:
    """A state reaches the disk before the step that it announces."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.entries: dict[str, Entry] = {}
        """By id, with the one that changed last at the end."""
        if path and path.exists():
            self._read(path)

    def _read(self, path: Path) -> None:
        lines = path.read_text("ascii", errors="replace").split("\n")
        if stated := re.fullmatch(rf"{_HEADER}(\d{{1,9}})", lines[0]):
            if int(stated[1]) > _VERSION:
                raise too_new(path)
            lines[0] = ""
        for number, line in enumerate(lines, 1):
            row, state, *rest = line.split(" ") if " " in line else (line, "")
            if state in _STATES and len(row) == 24:
                known = Entry(row, "pending", rest[0], tuple(rest[1:])) if rest else self.entries.get(row)
                self._put(replace(known or Entry(row, "pending"), state=_STATES[state]))
            elif line and not _HEADER.startswith(line) and not _is_cut_short(row, state):
                raise TabhandError(
                    "bad_request",
                    f"The record of finished rows is damaged at line {number} of {path}, so a row could be "
                    "done twice. Take the finished rows out of your file, and delete that one.",
                )

    def _put(self, entry: Entry) -> None:
        self.entries.pop(entry.id, None)
        self.entries[entry.id] = entry

    def state(self, row: str) -> RowState:
        return self.entries[row].state if row in self.entries else "pending"

    def enrol(self, entries: Sequence[Entry]) -> None:
        """A file's rows, before the first is run. Rows that it no longer has are forgotten, unless stored."""
        files = {entry.file for entry in entries}
        self.entries = {row: e for row, e in self.entries.items() if e.may_be_stored or e.file not in files}
        for entry in entries:
            self._put(entry)
        if self._path:
            lines = (" ".join([e.id, e.state, e.file, *e.keys]).strip() for e in self.entries.values())
            try:
                write_private(self._path, "\n".join([f"{_HEADER}{_VERSION}", *lines]))
            except OSError as error:
                raise _unwritable(error) from None

    def disown(self) -> None:
        """Another routine has taken the name, so the rows that were run may or may not be repeats of its own.

        Each file gains a stored row that no file holds. None is then taken for that file again, and the rows
        that it shares are asked about.
        """
        if files := {entry.file for entry in self.entries.values() if entry.may_be_stored}:
            self.enrol([Entry(secrets.token_hex(12), "unknown", file) for file in files])

    def note(self, row: str, state: RowState) -> None:
        if state == self.state(row):
            return
        if self._path:
            try:
                with self._path.open("a", encoding="ascii") as file:
                    # The break comes first, so that a line which a crash cut short can't spoil this one.
                    file.write(f"\n{row} {state}")
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as error:
                raise _unwritable(error) from None
        self._put(replace(self.entries.get(row) or Entry(row, state), state=state))


def _unwritable(error: OSError) -> TabhandError:
    problem = f"The record of finished rows can't be written ({error.strerror}), so the run stops."
    return TabhandError("internal", problem)


def _is_cut_short(row: str, state: str) -> bool:
    """What it announced never began, and what it reported is still covered by the line before."""
    return bool(re.fullmatch("[0-9a-f]{0,24}", row)) and any(known.startswith(state) for known in _STATES)
