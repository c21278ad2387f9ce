"""Lets a job be written as one generator, while the loop observes, validates and acts for it."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import TypeVar

from tabhand.agent.interfaces import ClaimDone, Decision, Move, Proceed, Situation, Taken, Verdict
from tabhand.agent.loop import ending_of
from tabhand.decision.builtin.controls import View
from tabhand.protocol.actions import Action, ActResult
from tabhand.protocol.base import Wire

T = TypeVar("T")
Steps = Generator[Decision, None, T]


class Ended(Exception):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


class Script:
    """Both the Policy and the Judge of one run."""

    situation: Situation
    view: View

    def __init__(self, run: str, call: Callable[[Wire], ActResult]) -> None:
        self.run, self._call = run, call
        self.ending: Verdict | None = None
        self.declined = False
        """The page showed that the goal is an ordinary one."""
        self._steps: Steps[Verdict | None] | None = None

    def steps(self) -> Steps[Verdict | None]:
        raise NotImplementedError

    def choose(self, situation: Situation) -> Decision:
        self.situation, self.view = situation, View(situation.page)
        if self.ending or self.declined:
            return ClaimDone()
        self._steps = self._steps or self.steps()
        try:
            return next(self._steps)
        except StopIteration as end:
            self.ending, self.declined = end.value, end.value is None
        except Ended as end:
            self.ending = end.verdict
        return ClaimDone()

    def verdict(self, situation: Situation) -> Verdict:
        return self.ending or Verdict("blocked", "Found no list here that offers that.")

    def objection(self, situation: Situation, action: Action) -> str | None:
        return None

    def approve(self, card: Wire) -> bool:
        """False if the page changed under the card."""
        result = self._call(card)
        if ending := ending_of(result):
            raise Ended(ending)
        return result.verdict == "acted"

    def take(self, actions: Sequence[Action]) -> Steps[list[Taken]]:
        """Fewer than asked for if the page changed first."""
        before = self.situation
        yield Proceed([Move(action) for action in actions], "builtin", counted=True)
        taken = [replace(step, page=before.page) for step in self.situation.history[len(before.history) :]]
        # Where the page's own dialog asked the user, the step's effect comes only now.
        if taken and len(self.situation.answers) > len(before.answers) and not taken[-1].effect.navigated:
            for waited in (yield from self.take([Action(operation="wait")])):
                taken[-1] = replace(taken[-1], effect=waited.effect)
        return taken

    def step(self, action: Action) -> Steps[Taken | None]:
        return next(iter((yield from self.take([action]))), None)
