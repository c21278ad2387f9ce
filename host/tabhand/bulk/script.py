"""Lets a job be written as one generator, while the loop observes, validates and acts for it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tabhand.agent.interfaces import (
    ClaimDone,
    Decision,
    LookAgain,
    Move,
    Proceed,
    Situation,
    Taken,
    Verdict,
)
from tabhand.agent.loop import ending_of
from tabhand.bridge.browser import ExtensionBrowser
from tabhand.decision.builtin.controls import View
from tabhand.execute.recovery import Ended, Steps
from tabhand.protocol.actions import Action, ActResult, Answer, Question
from tabhand.protocol.base import Wire
from tabhand.protocol.table import Page

_KEPT_WORDS = 200
_STALE_IN_A_ROW = 8


class Script:
    """The Policy, the Judge and the Browser of one run."""

    situation: Situation
    view: View

    def __init__(self, browser: ExtensionBrowser) -> None:
        self.browser = browser
        self._shown: Page | None = None
        self._words: list[str] = []
        self._stale = 0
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

    def observe(self, words: Sequence[str]) -> Page:
        shown, self._shown = self._shown, None
        return shown or self.browser.observe([*self._words, *words])

    def act(self, table: str, actions: Sequence[Action]) -> ActResult:
        return self.browser.act(table, actions)

    def ask(self, question: Question) -> Answer:
        return self.browser.ask(question)

    def look(self, shown: Page | None = None, rows: str = "") -> Steps[None]:
        """After the walker has moved. Its own reading, `shown`, saves one. A crowded page keeps `rows`."""
        self._shown = shown
        self._words = list(dict.fromkeys(re.findall(r"\w+", rows.casefold())))[:_KEPT_WORDS]
        yield LookAgain()

    def approve(self, card: Wire) -> bool:
        """False if the page changed under the card."""
        result = self.browser.call(card, ActResult)
        if ending := ending_of(result):
            raise Ended(ending)
        return result.verdict == "acted"

    def take(self, actions: Sequence[Action]) -> Steps[list[Taken]]:
        """Fewer than asked for if the page changed first."""
        before = self.situation
        yield Proceed([Move(action) for action in actions], "builtin", counted=True)
        taken = [replace(step, page=before.page) for step in self.situation.history[len(before.history) :]]
        self._stale = 0 if taken else self._stale + 1
        if self._stale > _STALE_IN_A_ROW:
            raise Ended(Verdict("blocked", "The page keeps changing before the approved step can be taken."))
        # Where the page's own dialog asked the user, the step's effect comes only now.
        if taken and len(self.situation.answers) > len(before.answers) and not taken[-1].effect.navigated:
            for waited in (yield from self.take([Action(operation="wait")])):
                taken[-1] = replace(taken[-1], effect=waited.effect)
        return taken

    def step(self, action: Action) -> Steps[Taken | None]:
        return next(iter((yield from self.take([action]))), None)
