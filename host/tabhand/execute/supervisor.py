"""Stands between the loop and any policy, so that every run's changes meet the same verifier.

After each step it waits for the site, gets past a lost login or a stray dialog, and has a finished change
checked before the next begins. The policy sees none of these steps: to it, its own step simply worked.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from threading import Event

from tabhand.agent.interfaces import (
    Browser,
    ClaimDone,
    Consult,
    Decision,
    Judge,
    Listener,
    LookAgain,
    Policy,
    Proceed,
    Seek,
    Situation,
    Taken,
    Verdict,
)
from tabhand.agent.loop import Budget, excerpt, run_goal
from tabhand.agent.narration import label_of, quoted
from tabhand.execute import cues, objections
from tabhand.execute.changes import Change, commands, enters, new_dialog
from tabhand.execute.identity import find, is_equal
from tabhand.execute.login import past_login
from tabhand.execute.recovery import DECIDED_BY, Ended, Recovery, Steps
from tabhand.execute.tracker import Tracker
from tabhand.execute.verifier import Finding, Verifier
from tabhand.page.cursor import Refused
from tabhand.protocol.actions import Action, Answer, Question
from tabhand.protocol.proof import Write
from tabhand.protocol.runs import RunResult
from tabhand.protocol.table import Page

# Autosaves commonly wait up to half a minute after the last key, and the extension gives a write 45 s.
_SAVING_SECONDS = 50
_AUTOSAVE_SECONDS = 35
# A form that has a button for saving seldom saves itself, and then within a few seconds of a pause.
_DRAFT_SECONDS = 5
_POLL_SECONDS = 0.25
_QUOTED_FINDINGS = 3


def supervised(
    goal: str,
    browser: Browser,
    policy: Policy,
    judge: Judge,
    verifier: Verifier,
    listener: Listener,
    stop: Event,
    budget: Budget | None = None,
    taken: list[Taken] | None = None,
    seek: Seek | None = None,
) -> RunResult:
    """`run_goal`, with each change verified. `taken` gets the policy's own steps, each once."""
    supervisor = Supervisor(policy, judge, verifier, seek)
    attempted: list[Taken] = []
    result = run_goal(goal, browser, supervisor, supervisor, listener, stop, budget, attempted)
    supervisor.note_unfinished()
    if taken is not None:
        taken += supervisor.own_steps(attempted)
    return result


class Supervisor:
    """The Policy and the Judge that the loop sees."""

    situation: Situation

    def __init__(self, policy: Policy, judge: Judge, verifier: Verifier, seek: Seek | None = None) -> None:
        self._seek = seek
        self._policy, self._judge, self._verifier = policy, judge, verifier
        self._tracker = Tracker()
        self._recovery = Recovery(lambda: self.situation.page, self._take)
        self.history: list[Taken] = []
        """The steps as the policy knows them."""
        self._answers: list[tuple[Question, Answer]] = []
        self._seen = self._heard = 0
        self._script = self._supervise()
        self._ending: Verdict | None = None
        self._claim = ClaimDone()
        self._entered_again: set[str] = set()
        self._struck: dict[int, Taken] = {}
        """The fills that were struck out of the last card, by their place on it. Only the policy is told."""

    def choose(self, situation: Situation) -> Decision:
        self.situation = situation
        answers, self._heard = situation.answers[self._heard :], len(situation.answers)
        self._answers += [pair for pair in answers if pair[0] not in self._recovery.asked]
        if self._ending:
            return ClaimDone()
        try:
            return next(self._script)
        except (Ended, Refused) as end:
            self._ending = end.verdict
            return ClaimDone()

    def objection(self, situation: Situation, action: Action) -> str | None:
        return self._judge.objection(self._as_known(situation), action)

    def verdict(self, situation: Situation) -> Verdict:
        if self._ending:
            return self._ending
        own = self._judge.verdict(replace(self._as_known(situation), claim=self._claim))
        if own.status not in ("done", "unverified"):
            return own
        findings = self._verifier.findings
        if own.checked:
            return own
        if doubt := next((finding for finding in findings if finding.state != "proved"), None):
            return replace(own, status="unverified", reason=doubt.evidence)
        proof = " ".join(dict.fromkeys(finding.evidence for finding in findings[-_QUOTED_FINDINGS:]))
        reason = proof if proof and own.status == "done" else f"{proof} {own.reason}".strip()
        if unsent := self._tracker.unsent(situation.page):
            button, is_meant = unsent
            reason += f" It is not saved: {quoted(label_of(button))} was not pressed."
            return replace(own, status=own.status if is_meant else "unverified", reason=reason)
        return replace(own, reason=reason)

    def own_steps(self, attempted: Sequence[Taken]) -> list[Taken]:
        """Those that the policy chose, as they were really aimed, and with the effect of any second try."""
        own = [step for step in attempted if step.decided_by != DECIDED_BY and not step.is_amendment]
        known = [
            replace(step, effect=late.effect, writes=late.writes)
            for step, late in zip(own, self.history, strict=False)
        ]
        return [step for step in (*known, *own[len(known) :]) if not step.is_struck]

    def note_unfinished(self) -> None:
        """A run that ends half-way may leave a change unchecked, or values in a form."""
        if (change := self._tracker.open) and change.writes:
            self._verifier.witness(change, True)
        elif self._seen and (entries := self._tracker.entries(self.situation.page)):
            fills = [entry.step for entry in entries if entry.step.aim != "look"]
            if fills and not self._tracker.is_counted:
                self._verifier.witness(Change(fills, self.situation.page), False)

    def _as_known(self, situation: Situation) -> Situation:
        return replace(situation, history=tuple(self.history), answers=tuple(self._answers), seek=self._seek)

    def _supervise(self) -> Steps[None]:
        while True:
            before, showings = self.situation.page, len(self.situation.shown)
            decision = self._policy.choose(self._as_known(self.situation))
            if not isinstance(decision, Consult | LookAgain):
                self._conclude_before(decision)
            if isinstance(decision, ClaimDone):
                self._claim = decision
            if not isinstance(decision, Proceed):
                yield decision
                # The user's correction is carried out without the policy.
                steps = self._new_steps(before, None)
            elif (yield from self._mend_form(decision)):
                continue
            else:
                steps = yield from self._take(decision)
            is_counted = isinstance(decision, Proceed) and decision.counted
            if steps:
                yield from self._follow(steps, is_counted)
            elif len(self.situation.shown) > showings:
                self._verifier.site.take_writes()  # They were the user's own.
            elif isinstance(decision, Proceed) and self._is_interrupted(before, decision):
                yield from self._recovery.dismiss(before)

    def _take(self, decision: Proceed) -> Steps[list[Taken]]:
        before = self.situation.page
        yield decision
        steps = self._new_steps(before, decision)
        if steps and not self.situation.page.failed:
            steps[-1] = yield from self._await_site(steps[-1])
        return steps

    def _new_steps(self, before: Page, decision: Proceed | None) -> list[Taken]:
        steps, self._seen = list(self.situation.history[self._seen :]), len(self.situation.history)
        if decision is None or decision.decided_by != DECIDED_BY:
            self._struck = {at: step for at, step in enumerate(steps) if step.is_struck}
        if not (steps := [step for step in steps if not step.is_struck]):
            return []
        self._verifier.forget()
        if decision and decision.counted:
            steps = [replace(step, page=before, element=before.element(step.action.index)) for step in steps]
        steps = [replace(step, aim=decision.aim if decision else "") for step in steps]
        steps[-1] = replace(steps[-1], writes=tuple(self._verifier.site.take_writes().ended))
        return steps

    def _await_site(self, step: Taken) -> Steps[Taken]:
        """Waits while the page says that it is saving, or a write has no answer yet."""
        site, known = self._verifier.site, cues.saving_signs(self._tracker.first_page(step))
        writes: list[Write] = list(step.writes)
        page, deadline, has_waited = self.situation.page, time.monotonic() + _SAVING_SECONDS, False
        while time.monotonic() < deadline and not page.obstacle:
            answered = site.take_writes()
            writes += answered.ended
            if not (answered.pending or cues.saving_signs(page) - known):
                break
            site.pause(_POLL_SECONDS)
            page, has_waited = site.observe(()), True
        if has_waited:
            yield LookAgain()
        return replace(step, writes=tuple(writes))

    def _follow(self, steps: list[Taken], is_counted: bool) -> Steps[None]:
        tracker, is_known = self._tracker, False
        if steps[-1].action.operation == "wait":
            self.history += steps
            # What comes in during a wait is the doing of the step before it.
            if not (steps[-1].writes and (earlier := tracker.take_last())):
                return
            steps, is_known = [replace(earlier, writes=(*earlier.writes, *steps[-1].writes))], True
        chain = tracker.chain(steps)
        try:
            steps[-1] = yield from past_login(self._recovery, self._verifier, chain)
            steps[-1] = yield from self._recovery.past_broken_page([*chain[:-1], steps[-1]])
            steps[-1] = yield from self._recovery.past_dialog(steps[-1])
        finally:
            if not is_known:
                told = [
                    replace(step, page=excerpt(step.page, step.element)) if is_counted else step
                    for step in steps
                ]
                for at, step in self._struck.items():
                    told.insert(at, step)
                self.history += [step for step in told if not step.is_amendment]
        change = tracker.add(steps, self.situation.page)
        if is_counted:
            tracker.hand_over(change)
        elif change and _is_in_trouble(change):
            self._conclude(change)

    def _conclude_before(self, decision: Decision) -> None:
        tracker, page = self._tracker, self.situation.page
        if tracker.open and not (
            isinstance(decision, Proceed) and tracker.continues(decision, page, self._verifier)
        ):
            self._conclude(replace(tracker.open, after=page) if tracker.is_at_rest else tracker.open)
        if not isinstance(decision, Proceed) or tracker.leaves(decision, page):
            if isinstance(decision, Proceed) and tracker.awaits_autosave(page):
                self._await_autosave()
            for change in tracker.saved_alone(page, is_leaving=isinstance(decision, Proceed)):
                self._conclude(change)

    def _await_autosave(self) -> None:
        """An editor may save itself some time after the last key, and show no sign of it."""
        site, has_button = self._verifier.site, self._tracker.unsent(self.situation.page)
        deadline = time.monotonic() + (_DRAFT_SECONDS if has_button else _AUTOSAVE_SECONDS)
        while time.monotonic() < deadline:
            if writes := site.take_writes().ended:
                self._tracker.add_late(writes)
                return
            site.pause(_POLL_SECONDS)

    def _conclude(self, change: Change) -> None:
        self._tracker.close(change)
        finding = self._verifier.check(change)
        if finding.state == "proved" and (altered := _altered(change)):
            finding = Finding("unknown", altered)
        self._verifier.findings.append(finding)
        if finding.state != "refused":
            self._verifier.witness(change, True)
        if finding.opposed:
            raise Ended(Verdict("blocked", finding.evidence))

    def _is_interrupted(self, before: Page, decision: Proceed) -> bool:
        """A dialog came up by itself while the step's card was waiting."""
        page, target = self.situation.page, before.element(decision.moves[0].action.index)
        now = find(page, target, before) if target else None
        return bool(now and now.state in ("behind_modal", "covered") and new_dialog(before, page))

    def _mend_form(self, decision: Proceed) -> Steps[bool]:
        """Enters a value again, once, if a reload or an edit has replaced it before its form is sent."""
        page = self.situation.page
        button = page.element(decision.moves[0].action.index)
        if decision.counted or not self._tracker.is_sent_by(decision, page):
            return False
        lost = [
            entry
            for entry in self._tracker.entries(page)
            if entry.name not in self._entered_again
            and not (entry.field.multiple or entry.step.action.append)
            if (now := entry.now_in(page)) is not None and not entry.is_stored_as(now)
            if self._tracker.was_held(entry)
        ]
        if not lost or button is None:
            return False
        self._entered_again |= {entry.name for entry in lost}
        self.situation.notify(f"{lost[0].name} changed before it was sent, so it is entered again.")
        return bool((yield from self._recovery.enter_again(lost)))


def _is_in_trouble(change: Change) -> bool:
    """Without values or a failed write, what looks like a complaint may be the site's "Are you sure?"."""
    against = objections.objection(change)
    if against is None or not (change.entries or objections.failed_writes(change.last)):
        return False
    return against.certain or bool(change.writes)


def _altered(change: Change) -> str | None:
    """A field held something else when its form was sent."""
    for entry in change.entries if commands(change.last) and not enters(change.last) else ():
        sent = entry.now_in(change.last.page)
        if not (isinstance(sent, str) and sent and entry.is_text) or entry.field.multiple:
            continue
        if not is_equal(sent, entry.value) and str(entry.value).casefold() not in sent.casefold():
            return f"{entry.name} was sent as {quoted(sent)}, and not as {quoted(str(entry.value))}."
    return None
