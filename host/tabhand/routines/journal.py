"""Which rows a routine has done. A row is known by a digest of its values, wherever it stands in a file."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import get_args

from tabhand.protocol.base import TabhandError
from tabhand.protocol.routines import RowState
from tabhand.store.versions import too_new

_HEADER = "tabhand rows 1"


def digests(rows: Iterable[Mapping[str, str]]) -> list[str]:
    """Rows that are equal are told apart by their count."""
    seen: Counter[str] = Counter()
    found = []
    for values in rows:
        text = json.dumps(sorted((name.casefold(), value) for name, value in values.items()))
        seen[text] += 1
        found.append(hashlib.sha256(f"{seen[text]} {text}".encode()).hexdigest()[:24])
    return found


class Journal:
    """Lines are only added, and reach the disk before the step that they announce."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._states: dict[str, RowState] = {}
        if path and path.exists():
            self._read(path)

    def _read(self, path: Path) -> None:
        lines = path.read_text("ascii", errors="replace").split("\n")
        if (stated := re.fullmatch(r"tabhand rows (\d+)", lines[0])) and int(stated[1]) > 1:
            raise too_new(path)
        states: dict[str, RowState] = {state: state for state in get_args(RowState)}
        for number, line in enumerate(lines, 1):
            digest, _, state = line.partition(" ")
            if state in states and len(digest) == 24:
                self._states[digest] = states[state]
            elif line and not _HEADER.startswith(line) and not _is_cut_short(digest, state):
                raise TabhandError(
                    "bad_request",
                    f"The record of finished rows is damaged at line {number} of {path}, so a row could be "
                    "done twice. Take the finished rows out of your file, and delete that one.",
                )

    def state(self, digest: str) -> RowState:
        return self._states.get(digest, "pending")

    def note(self, digest: str, state: RowState) -> None:
        if state == self.state(digest):
            return
        if self._path:
            try:
                self._append(self._path, f"{digest} {state}")
            except OSError as error:
                problem = (
                    f"The record of finished rows can't be written ({error.strerror}), so the run stops."
                )
                raise TabhandError("internal", problem) from None
        self._states[digest] = state

    @staticmethod
    def _append(path: Path, line: str) -> None:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with open(
            path, "a", encoding="ascii", opener=lambda name, flags: os.open(name, flags, 0o600)
        ) as file:
            # The break comes first, so that a line which a crash cut short can't spoil this one.
            file.write(f"{'' if file.tell() else _HEADER}\n{line}")
            file.flush()
            os.fsync(file.fileno())


def _is_cut_short(digest: str, state: str) -> bool:
    """What it announced never began, and what it reported is still covered by the line before."""
    is_hex = len(digest) <= 24 and all(mark in "0123456789abcdef" for mark in digest)
    return is_hex and any(known.startswith(state) for known in get_args(RowState))
