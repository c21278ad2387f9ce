"""The seams of the loop: a Browser that observes and acts, a Policy that chooses, a Judge of the end."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Literal, Protocol

from tabhand.protocol.actions import Action, ActResult, Answer, Effect, Gesture, Question
from tabhand.protocol.proof import Write
from tabhand.protocol.runs import Status, Step
from tabhand.protocol.table import Element, Page, Row


class Browser(Protocol):
    """One run's tab. Each method raises TabhandError if the tab, the extension or the run is gone."""

    def observe(self, words: Sequence[str]) -> Page: ...

    def act(self, table: str, actions: Sequence[Action]) -> ActResult: ...

    def ask(self, question: Question) -> Answer: ...


class Listener(Protocol):
    def step(self, step: Step) -> None: ...

    def notice(self, text: str) -> None: ...


@dataclass(frozen=True)
class Mistake:
    """A step that a policy chose, and that was aimed at the wrong element."""

    action: Action
    element: Element
    row: Row | None
    consequential: bool = True


Aim = Literal["", "look", "enter", "change", "create"]
"""What a step is for: getting about, entering a value and no more, changing a record, or making one."""


@dataclass(frozen=True)
class Taken:
    """An action that was attempted, with the page it was chosen on."""

    action: Action
    element: Element | None
    page: Page
    effect: Effect
    consequential: bool
    decided_by: str
    corrects: Mistake | None = None
    aim: Aim = ""
    writes: Sequence[Write] = ()
    """How the site answered what the step sent."""

    @property
    def is_amendment(self) -> bool:
        """The user changed this value on the card that sends it. A policy is not told."""
        return self.decided_by == "user" and self.corrects is None

    @property
    def is_struck(self) -> bool:
        """The user struck it out of its card. A policy goes on as if it had been made."""
        return self.effect.outcome == "struck"


class Seek(Protocol):
    def __call__(self, name: str, node: str = "", partly: bool = False) -> bool:
        """Walks the list that has `node` in a row, or the main one, to a row with exactly that name.

        With `partly`, one that has its words will do. If none does, the list is put back. True if the tab
        has moved at all, and then the policy must look again.
        """
        ...


NO_WAITING = Event()
"""As `Situation.stop`, where the pages are final and no pause could change them."""
NO_WAITING.set()


@dataclass(frozen=True)
class Situation:
    goal: str
    page: Page
    history: Sequence[Taken] = ()
    answers: Sequence[tuple[Question, Answer]] = ()
    vetoed: Sequence[Action] = ()
    """What the guards have ruled out on this page. A policy should choose something else."""
    stop: Event = field(default_factory=Event)
    """Set when the user stops the run. A slow policy must watch it."""
    notify: Callable[[str], None] = lambda _: None
    claim: "ClaimDone | None" = None
    """For the Judge: the claim that it is to weigh."""
    seek: Seek | None = None
    shown: Sequence[Sequence[Gesture]] = ()
    """What the user has done by hand to show the way, each time that they did."""


@dataclass(frozen=True)
class Choice:
    """A model's answer to one question, exactly as given. The loop validates it."""

    key: str
    offered: Sequence[str]
    probabilities: Mapping[str, float]


@dataclass(frozen=True)
class Move:
    action: Action
    choices: Sequence[Choice] = ()
    """The answers behind the action; none for a rule. Its probability is their product."""
    corrects: Mistake | None = None


@dataclass(frozen=True)
class Proceed:
    """One gesture, or several fills of one form."""

    moves: Sequence[Move]
    decided_by: str
    sure: bool = True
    counted: bool = False
    """It is one of many like steps, whose policy keeps count, so the guards against repeats stand back."""
    aim: Aim = ""
    """Empty where the policy doesn't know."""


@dataclass(frozen=True)
class Consult:
    question: Question
    sure: bool = True


@dataclass(frozen=True)
class ClaimDone:
    """The policy has nothing left to do. The Judge says what that is worth."""

    choices: Sequence[Choice] = ()
    sure: bool = True
    account: "Verdict | None" = None
    """A policy that read the goal itself says here how well its steps cover it."""


@dataclass(frozen=True)
class GiveUp:
    reason: str
    choices: Sequence[Choice] = ()
    sure: bool = True
    is_lost: bool = False
    """It searched in vain, and could go on if it were shown the way."""


@dataclass(frozen=True)
class LookAgain:
    """Nothing is done, and the page is read afresh."""

    reason: str = ""
    choices: Sequence[Choice] = ()
    sure: bool = True


Decision = Proceed | Consult | ClaimDone | GiveUp | LookAgain


class Policy(Protocol):
    """Made for one run. The history may hold steps that another policy chose."""

    def choose(self, situation: Situation) -> Decision: ...


@dataclass(frozen=True)
class Verdict:
    status: Status
    reason: str
    answer: str | None = None
    checked: bool = False
    """It rests on a postcondition that the user wrote."""


class Judge(Protocol):
    """Holds a run to its goal, whichever policy is choosing."""

    def verdict(self, situation: Situation) -> Verdict:
        """Weigh a claim of done against the page."""
        ...

    def objection(self, situation: Situation, action: Action) -> str | None:
        """Why the goal rules this action out, if it does."""
        ...
