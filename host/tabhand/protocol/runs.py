"""How a run went, as the popup and `--json` show it."""

from typing import Literal

from pydantic import Field

from tabhand.protocol.base import Wire
from tabhand.protocol.operations import Operation

Status = Literal["done", "unverified", "blocked", "needs_user", "denied", "stopped", "limit", "error"]


class Timings(Wire):
    observe: float
    decide: float
    act: float
    settle: float


class RunnerUp(Wire):
    label: str
    probability: float


class Step(Wire):
    operation: Operation
    label: str
    summary: str
    """The step in plain words."""
    decided_by: str
    probability: float | None
    """Null for a rule."""
    ms: Timings
    runners_up: list[RunnerUp] = Field(default=[], exclude=True)
    """What else the model weighed, likeliest first. For the host's own history: it is never sent."""


class AnswerTable(Wire):
    columns: list[str]
    rows: list[list[str]]
    keys: list[list[float | None]] = []
    """For each column, what each row's cell sorts by, where that is a number or a date."""
    grouped: bool = False
    """Each row is a group and its result."""
    omitted: int = 0


class Items(Wire):
    """How far a bulk job has got."""

    total: int
    ended: int
    troubles: list[str] = []


class RunResult(Wire):
    status: Status
    reason: str
    reading: str = ""
    """How the goal was read, in plain words. Empty if the run ended before that."""
    answer: str | None = None
    steps: list[Step] = []
    notices: list[str] = []
    """What the user should know about how it ran, such as a fallback to another model."""
