"""What a node's handler is given besides its node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tabhand.decision.builtin import model
from tabhand.intent.tree import Goal, Intent
from tabhand.interpreter.job import Job
from tabhand.models.meaning import Meaning
from tabhand.page.table import Table
from tabhand.protocol.runs import RunResult


@dataclass(frozen=True)
class Row:
    """The record that a loop or a test has in hand."""

    table: Table
    at: int
    name: str
    nodes: frozenset[str] = frozenset()
    """Of its controls, as the list last showed them."""


@dataclass(frozen=True)
class Context:
    job: Job
    goal: Goal
    text: str
    """For the history, for Laya, and to choose the encoder by its language."""
    handle: Callable[["Context", Intent], RunResult]
    read: Callable[[Job, str], "Context | RunResult"]
    """Parses another goal: an earlier run's, or a step of the writer's plan."""
    rivals: Sequence[tuple[Goal, float]] = ()
    """The goal's other readings, each with its doubt, for the page to choose among."""
    row: Row | None = None
    origin: int | None = None
    """The tab that the run came from. A value that names no tab is read there."""

    def run(self, node: Intent) -> RunResult:
        return self.handle(self, node)

    def on(self, row: Row | None) -> "Context":
        return replace(self, row=row)

    @property
    def reader(self) -> model.Reader:
        return model.load().reader(self.text)

    @property
    def meaning(self) -> Meaning:
        return self.reader.meaning
