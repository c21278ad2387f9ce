"""What a suite offers a runner, and what is recorded of each episode."""

from typing import Literal, Protocol

from playwright.sync_api import Page
from pydantic import BaseModel

from tabhand.protocol.runs import Status, Step


class Labels(BaseModel, frozen=True):
    app: str
    task: str
    seed: int | None = None
    tier: str | None = None
    lang: str = "en"
    held_out: bool = False
    gestures: int | None = None
    """How many the task's reference takes."""
    by_hand: float | None = None
    """Seconds for those gestures, by the keystroke-level model."""

    def __str__(self) -> str:
        return f"{self.app}/{self.task}" + ("" if self.seed is None else f"#{self.seed}")


class Judgement(BaseModel, frozen=True):
    passed: bool
    false_done: bool
    reward: float | None = None


class Episode(Protocol):
    @property
    def labels(self) -> Labels: ...

    def open(self, page: Page) -> str:
        """Set the scene in this tab, and return the goal."""
        ...

    def ended(self, page: Page) -> bool:
        """Whether the page has ended the episode, so that the run should stop."""
        ...

    def judge(self, page: Page, status: Status) -> Judgement: ...


class Record(BaseModel):
    """One line of a results file."""

    version: Literal[1] = 1
    labels: Labels
    goal: str = ""
    passed: bool = False
    false_done: bool = False
    reward: float | None = None
    """The raw reward, if the page ended the episode."""
    status: Status | Literal["not_run"]
    """`not_run` if the scene could not be set. Such an episode is in no rate."""
    reason: str
    timed_out: bool = False
    seconds: float = 0
    url: str = ""
    """Where the tab was at the end."""
    steps: list[Step] = []
    notices: list[str] = []
    cards: list[str] = []
    first_card_ms: float | None = None
    changed: bool = False
    """The run sent a change that the site did not refuse. In a failed errand, it may be a wrong one."""
    undo: Status | None = None
    """How "undo that" ended, where it was asked for."""
    undo_reason: str = ""
    deleted: bool = False
    """The undo was refused because the errand was a deletion."""
    undone: bool | None = None
    """Whether the errand's checks then failed again, as they did before the errand."""
    shown: bool | None = None
    """For a failed errand that was then shown: whether it passed in another wording."""
    cold: bool = False
    """The host had just started, with no model loaded."""
    host_idle_mb: float | None = None
    host_peak_mb: float | None = None
