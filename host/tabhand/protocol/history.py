"""Past runs, as stored and as the history page shows them."""

from typing import Literal

from tabhand.protocol.base import Wire
from tabhand.protocol.runs import RunnerUp, Status, Step


class PastStep(Step):
    runners_up: list[RunnerUp] = []


class PastRun(Wire):
    id: str
    at: float
    """When it ended, in seconds since 1970."""
    goal: str
    """As typed. Empty if `withheld`."""
    meant: str = ""
    """The goal that a follow-up would repeat. Empty for a routine, or another program's single step."""
    routine: str = ""
    values: dict[str, str] = {}
    """The routine that it replayed, and the values by parameter."""
    withheld: bool = False
    """It may have involved a secret, so nothing that was typed is kept."""
    agent: str = ""
    """The program that asked for it."""
    tab_id: int
    url: str
    """Where it began its work."""
    title: str = ""
    status: Status
    reason: str = ""
    steps: list[PastStep] = []
    omitted: int = 0
    """Later steps that were not kept."""
    fills: dict[str, str] = {}
    """Each value that it entered, and the label of its field."""


class ReadHistory(Wire):
    """Answered with a History."""

    method: Literal["read_history"]
    before: str | None = None
    """Only runs older than the one with this id."""
    search: str = ""


class ClearHistory(Wire):
    """Answered with a History."""

    method: Literal["clear_history"]
    id: str | None = None
    """Only this run."""


class SwitchHistory(Wire):
    """Answered with a History."""

    method: Literal["switch_history"]
    on: bool


class History(Wire):
    on: bool
    runs: list[PastRun] = []
    """The newest first."""
    more: bool = False
    unreadable: int = 0
    """Files that were skipped, being damaged or of a newer version."""
