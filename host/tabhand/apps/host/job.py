"""A run between Begin and Finish, with all that a kind of work needs to carry it out."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tabhand.agent.interfaces import Browser, Judge, Listener, Policy, Taken
from tabhand.agent.loop import Budget
from tabhand.apps.host.recorder import Recorder
from tabhand.bridge.browser import ExtensionBrowser
from tabhand.bridge.peer import Peer
from tabhand.execute.verifier import Finding, Verifier
from tabhand.protocol.messages import Tab
from tabhand.protocol.runs import RunResult
from tabhand.protocol.settings import Settings


@dataclass
class Job:
    goal: str
    tab: Tab
    browser: ExtensionBrowser
    listener: Listener
    settings: Settings
    client: Peer | None
    """The program that asked for it, or None for the extension."""
    policy_for: Callable[[str], Policy]
    """The chosen decider's policy for a goal. The first call loads the model."""
    taken: list[Taken] = field(default_factory=list)
    """Every action attempted so far, over all calls of `pursue`."""
    findings: list[Finding] = field(default_factory=list)
    """What the verifier made of each change of the latest `pursue`."""
    moves: int = 0
    """How many of its steps only went through a list, and are not in `taken`."""

    def pursue(
        self,
        goal: str,
        policy: Policy | None = None,
        judge: Judge | None = None,
        browser: Browser | None = None,
        budget: Budget | None = None,
        verifier: Verifier | None = None,
        recorder: Recorder | None = None,
    ) -> RunResult:
        """One pass of the loop, with its validation, guards, consent and verifier. A job may make several."""
        from tabhand.page.seeking import Seeker

        browser = browser or self.browser
        if policy is None:
            from tabhand.apps.host.work import corrections, pixels

            policy = corrections.remembering(self, goal, self.policy_for(goal))
            policy, browser = pixels.seeing(self, goal, policy, browser)
        if judge is None:
            from tabhand.decision.builtin.judge import GoalJudge

            judge = GoalJudge(goal)
        from tabhand.execute.supervisor import supervised

        verifier = verifier or Verifier(self.browser)
        self.findings = verifier.findings
        recorder = recorder or Recorder(self.listener)
        stop, seek = self.browser.stop, Seeker(self.browser, recorder)
        result = supervised(goal, browser, policy, judge, verifier, recorder, stop, budget, self.taken, seek)
        self.moves += len(recorder.steps) - len(result.steps)
        return result.model_copy(update={"steps": recorder.steps})


Work = Callable[[Job], RunResult]
