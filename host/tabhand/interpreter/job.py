"""A run between Begin and Finish, with all that a handler needs to carry out its node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tabhand.agent.interfaces import Browser, Judge, Listener, Policy, Taken
from tabhand.agent.loop import Budget
from tabhand.bridge.browser import ExtensionBrowser
from tabhand.bridge.peer import Peer
from tabhand.execute.verifier import Finding, Verifier
from tabhand.interpreter.notes import Notes
from tabhand.interpreter.recorder import Recorder
from tabhand.protocol.messages import Tab
from tabhand.protocol.runs import RunResult
from tabhand.protocol.settings import Settings
from tabhand.sitemap.atlas import Atlas

if TYPE_CHECKING:
    from tabhand.decision.builtin.grounding import Candidate

_SHOWINGS = 2


@dataclass
class Job:
    goal: str
    tab: Tab
    browser: ExtensionBrowser
    listener: Listener
    settings: Settings
    client: Peer | None
    """The program that asked for it, or None for the extension."""
    policy_for: Callable[[str, Sequence["Candidate"]], Policy]
    """The chosen decider's policy for some steps, as text and as plans. The first call loads the model."""
    atlas: Atlas = field(default_factory=Atlas)
    notes: Notes = field(default_factory=Notes)
    taken: list[Taken] = field(default_factory=list)
    """Every action attempted so far, over all calls of `pursue`."""
    findings: list[Finding] = field(default_factory=list)
    """What the verifier made of each change of the latest `pursue`."""
    may_show: bool = False
    moves: int = 0
    """How many of its steps only went through a list, and are not in `taken`."""

    def pursue(
        self,
        goal: str,
        policy: Policy,
        judge: Judge,
        browser: Browser | None = None,
        budget: Budget | None = None,
        verifier: Verifier | None = None,
        recorder: Recorder | None = None,
    ) -> RunResult:
        """One pass of the loop, with its validation, guards, consent and verifier. A job may make several."""
        # An idle host stays small without these.
        from tabhand.execute.supervisor import supervised
        from tabhand.page.seeking import Seeker
        from tabhand.undo.deeds import deed_of

        verifier = verifier or Verifier(self.browser)
        self.findings = verifier.findings
        verifier.witness = lambda change, is_sent: self.notes.deeds.append(deed_of(change, is_sent))
        budget = budget or Budget(showings=_SHOWINGS * self.may_show)
        recorder = recorder or Recorder(self.listener)
        stop, seek = self.browser.stop, Seeker(self.browser, recorder)
        result = supervised(
            goal, browser or self.browser, policy, judge, verifier, recorder, stop, budget, self.taken, seek
        )
        self.moves += len(recorder.steps) - len(result.steps)
        return result.model_copy(update={"steps": recorder.steps})


Work = Callable[[Job], RunResult]
