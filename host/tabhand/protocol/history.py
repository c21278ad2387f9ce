"""Past runs, as stored and as the history page shows them."""

from typing import Literal

from tabhand.protocol.base import Wire
from tabhand.protocol.runs import RunnerUp, Status, Step


class PastStep(Step):
    runners_up: list[RunnerUp] = []


class PastRun(Wire):
    id: str
    at: float
    """When it ended or was last written, in seconds since 1970."""
    goal: str
    """As typed, with any secret masked. Empty if `withheld`."""
    meant: str = ""
    """The goal that a follow-up would repeat. Empty for a routine, or another program's single step."""
    routine: str = ""
    values: dict[str, str] = {}
    """The routine that it replayed, and the values by parameter."""
    withheld: bool = False
    """Its words could not be screened, or may have held a secret in version 0.1.0, so none are kept."""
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
    search: str = ""
    """Only the runs that this finds."""


class SwitchHistory(Wire):
    """Answered with a History."""

    method: Literal["switch_history"]
    on: bool


class ReadRecent(Wire):
    """Answered with Recent."""

    method: Literal["read_recent"]


class ClearRecent(Wire):
    """Answered with Recent. The runs stay in the history."""

    method: Literal["clear_recent"]


class Recent(Wire):
    goals: list[str] = []
    """The user's latest goals in the history, the newest first."""
    cleared: bool = False
    """The list has been emptied at some time."""
    off: bool = False
    """The history is turned off."""


class ForgetRuns(Wire):
    """Tells a host, and through it the extension, to drop what it holds of runs that were deleted."""

    method: Literal["forget_runs"]
    id: str | None = None
    tab_id: int | None = None
    """Only this run, which was in this tab."""


class History(Wire):
    on: bool
    runs: list[PastRun] = []
    """The newest first."""
    undoable: list[str] = []
    """The ids of those that changed something which is not yet undone."""
    more: bool = False
    unreadable: int = 0
    """Files that were skipped, being damaged or of a newer version."""
