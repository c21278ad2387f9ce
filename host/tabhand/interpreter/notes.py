"""What is learnt about a job while it runs, for its entry in the history."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tabhand.memory.history import new_id
from tabhand.memory.recent import Pick
from tabhand.protocol.corrections import Lesson
from tabhand.protocol.runs import AnswerTable
from tabhand.protocol.table import Page
from tabhand.routines.model import Each

if TYPE_CHECKING:
    from tabhand.undo.deeds import Deed


@dataclass(frozen=True)
class Swept:
    """A bulk job."""

    each: Each
    began_on: Page
    steps: range
    """Which of the job's actions are its."""


@dataclass
class Notes:
    id: str = field(default_factory=new_id)
    agent: str = ""
    meant: str = ""
    """The goal that was carried out, once any follow-up is resolved."""
    reading: str = ""
    routine: str = ""
    values: Mapping[str, str] = field(default_factory=dict)
    """The routine that was replayed, and its values by parameter."""
    approach: int = 0
    """How many of its first actions only took the tab back to where an earlier run began."""
    rejected: Sequence[Pick] = ()
    lessons: list[tuple[Lesson | None, list[str]]] = field(default_factory=list)
    """What its corrections taught, each with the ids of the lessons that it overrules."""
    sweeps: list[Swept] = field(default_factory=list)
    deeds: list["Deed"] = field(default_factory=list)
    table: AnswerTable | None = None
    can_undo: bool = False
    undoes: str = ""
    """The id of the run that this one reverses."""
    unrecorded: bool = False
    """It only looked at the page, or referred to no run. It does not become the tab's last run."""
