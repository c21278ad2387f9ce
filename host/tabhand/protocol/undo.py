"""Reversing a run."""

from typing import Literal

from tabhand.protocol.base import Wire
from tabhand.protocol.operations import Operation


class ReversalStep(Wire):
    operation: Operation
    role: str
    name: str = ""
    row: str = ""
    """The words that tell its row from the others."""
    value: str | None = None
    checked: bool | None = None
    enter: bool = False


class Reversal(Wire):
    address: str
    steps: list[ReversalStep]


class CoverUndo(Wire):
    """One card for these steps, each taken at most once and in order. Answered with an ActResult."""

    method: Literal["cover_undo"]
    run: str
    reversals: list[Reversal]


class UndoRun(Wire):
    """From the history page. Answered with the RunResult."""

    method: Literal["undo_run"]
    id: str
    tab_id: int
