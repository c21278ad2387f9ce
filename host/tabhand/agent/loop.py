"""Observe, decide, validate, confirm, act: until the goal is met or a rule ends the run."""

import logging
import math
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from threading import Event

from tabhand.agent import correcting, guards, handover, validation
from tabhand.agent.interfaces import (
    Browser,
    ClaimDone,
    Consult,
    Decision,
    GiveUp,
    Judge,
    Listener,
    LookAgain,
    Policy,
    Proceed,
    Situation,
    Taken,
    Verdict,
)
from tabhand.agent.narration import label_of, quoted, runners_up, summary
from tabhand.protocol.actions import ActResult, Answer, Gesture, Question
from tabhand.protocol.base import MAX_GOAL_LENGTH, TabhandError
from tabhand.protocol.runs import RunResult, Step, Timings
from tabhand.protocol.table import Element, Page

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Budget:
    steps: int = 60
    seconds: float = 180
    """Not counting the time that a card waits for the user."""
    vetoes: int = 3
    stale_tables: int = 4
    questions: int = 12
    may_idle: bool = False
    """The policy itself decides when steps that change nothing are too many."""
    showings: int = 0
    """How often a policy that is lost may ask to be shown the way."""


_STOP_TRAILS_SECONDS = 0.3
_SHOW_ME = " Will you show the way?"
_STOPPED = Verdict("stopped", "You stopped the run.")
_DENIED = Verdict("denied", "You denied the card, so nothing more was done.")


def check_goal(goal: str) -> str | None:
    if not goal.strip():
        return "The goal is empty: type what you want done on this page."
    if len(goal) > MAX_GOAL_LENGTH:
        return f"The goal has {len(goal):,} characters and the limit is {MAX_GOAL_LENGTH:,}: split it up."
    return None


def run_goal(
    goal: str,
    browser: Browser,
    policy: Policy,
    judge: Judge,
    listener: Listener,
    stop: Event,
    budget: Budget | None = None,
    taken: list[Taken] | None = None,
) -> RunResult:
    """Never raises: every ending is a status with a reason. The actions attempted are added to `taken`."""
    run = _Run(goal, browser, policy, judge, listener, stop, budget or Budget())
    try:
        verdict = run.to_end()
    except TabhandError as error:
        verdict = _STOPPED if stop.is_set() or error.code == "stopped" else Verdict("error", error.message)
        if error.code == "denied":
            verdict = _DENIED
        if error.code == "site_blocked":
            verdict = Verdict("blocked", error.message)
        if run.acting and verdict is not _STOPPED and error.code in ("timeout", "disconnected"):
            verdict = Verdict("error", f"{error.message} The last step's outcome is unknown.")
    except Exception as error:
        # The message may quote the page, so only its kind and place are logged.
        log.error("run failed: %s in %s", type(error).__name__, _origin_of(error))
        verdict = Verdict(
            "error", f"Tabhand hit a fault of its own ({type(error).__name__}) and did nothing more."
        )
    if taken is not None:
        taken += run.history
    struck = [quoted(label_of(step.element)) for step in run.history if step.is_struck]
    left_out = f" You struck out {', '.join(dict.fromkeys(struck))}." if struck else ""
    if amended := [quoted(label_of(step.element)) for step in run.history if step.is_amendment]:
        left_out += f" You changed {', '.join(dict.fromkeys(amended))} on the card."
    return RunResult(
        status=verdict.status,
        reason=verdict.reason + left_out,
        answer=verdict.answer,
        steps=run.steps,
        notices=run.notices,
    )


def ending_of(result: ActResult) -> Verdict | None:
    """How a run ends whose card was not approved, or whose step was refused."""
    match result.verdict:
        case "denied":
            return _DENIED
        case "unanswered":
            return Verdict(
                "needs_user", result.detail or "The card was not answered, so nothing more was done."
            )
        case "refused":
            return Verdict("blocked", result.detail or "The extension refused the step.")
    return None


def ending_without(question: Question, answer: Answer) -> Verdict | None:
    """How a run ends whose question got no answer."""
    if question.kind == "show" and answer.verdict != "answered":
        return Verdict("blocked", question.text.removesuffix(_SHOW_ME))
    if answer.verdict == "denied":
        return Verdict("denied", f"You declined the question: {question.text}")
    if answer.verdict == "unanswered":
        return Verdict("needs_user", f"This was left unanswered: {question.text}")
    return None


def _origin_of(error: Exception) -> str:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return f"{trace.tb_frame.f_code.co_qualname}:{trace.tb_lineno}" if trace else "an unknown place"


@dataclass
class _Run:
    goal: str
    browser: Browser
    policy: Policy
    judge: Judge
    listener: Listener
    stop: Event
    budget: Budget
    history: list[Taken] = field(default_factory=list)
    answers: list[tuple[Question, Answer]] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    corrections: correcting.Corrections = field(default_factory=correcting.Corrections)
    shown: list[Sequence[Gesture]] = field(default_factory=list)
    stale_tables: int = 0
    acting: bool = False
    deadline: float = 0

    def to_end(self) -> Verdict:
        if problem := check_goal(self.goal):
            return Verdict("error", problem)
        self.deadline = time.monotonic() + self.budget.seconds
        while True:
            if verdict := self._stop_rule() or self._turn():
                return verdict

    def _stop_rule(self) -> Verdict | None:
        if self.stop.is_set():
            return _STOPPED
        if time.monotonic() > self.deadline:
            return Verdict("limit", f"The run used up its {self.budget.seconds:g} seconds.")
        if not self.budget.may_idle and guards.is_stuck(self.history):
            return Verdict("blocked", f"The last {guards.IDLE_STEPS} steps changed nothing on the page.")
        return None

    def _turn(self) -> Verdict | None:
        started = time.perf_counter()
        page = self.browser.observe(list(dict.fromkeys(re.findall(r"\w+", self.goal.casefold()))))
        observed = time.perf_counter()
        if question := handover.for_dialog(page):
            return self._ask(question)
        situation = Situation(
            self.goal,
            page,
            tuple(self.history),
            tuple(self.answers),
            (),
            self.stop,
            self._notify,
            shown=tuple(self.shown),
        )
        decision = self.corrections.redirected(situation) or self._decide(situation)
        if self.stop.is_set():
            return _STOPPED
        if isinstance(decision, Verdict):
            return decision
        if question := handover.instead_of(decision, situation):
            return self._ask(question)
        match decision:
            case Consult():
                return self._ask(decision.question)
            case GiveUp(is_lost=True) if len(self.shown) < self.budget.showings:
                return self._ask(Question(kind="show", text=decision.reason + _SHOW_ME))
            case GiveUp():
                return Verdict("blocked", decision.reason)
            case LookAgain():
                return self._note_progress(False)
            case ClaimDone():
                return self.judge.verdict(correcting.as_proposed(situation))
        return self._act(situation, decision, observed - started, time.perf_counter() - observed)

    def _decide(self, situation: Situation) -> Decision | Verdict:
        """Ask the policy, and again without whatever the guards rule out."""
        objection = None
        for _ in range(self.budget.vetoes + 1):
            decision = self.policy.choose(correcting.as_proposed(situation))
            if flaw := _flaw(situation, decision):
                return Verdict("error", f"Nothing was done: the model's answer was refused because {flaw}.")
            if not isinstance(decision, Proceed) or decision.counted:
                return decision
            for move in decision.moves:
                action = move.action
                if objection := (
                    self.corrections.objection(situation.page, action)
                    or guards.objection(situation, action)
                    or self.judge.objection(situation, action)
                ):
                    situation = replace(situation, vetoed=(*situation.vetoed, action))
                    break
            else:
                return decision
        return GiveUp(f"No way forward: the only step left was ruled out, because {objection}.")

    def _act(self, situation: Situation, decision: Proceed, observe: float, decide: float) -> Verdict | None:
        page = situation.page
        if len(self.history) + len(decision.moves) > self.budget.steps:
            return Verdict("limit", f"The run used up its {self.budget.steps} steps.")
        self.acting = True
        result = self.browser.act(page.table, [move.action for move in decision.moves])
        self.acting = False
        self.deadline += result.waited_ms / 1000
        if ending := ending_of(result):
            return ending
        if result.verdict == "corrected":
            self.corrections.note(page, decision.moves[0], result)
            return None
        if result.verdict == "amended":
            self.corrections.amend(page, result.amendments)
            return None
        if result.verdict == "shown":
            self.shown.append(result.shown)
            return None
        self.corrections.settle(bool(result.effects))
        if stalled := self._note_progress(bool(result.effects)):
            return stalled
        for move, effect in zip(decision.moves, result.effects, strict=False):
            element = page.element(move.action.index)
            kept = excerpt(page, element) if decision.counted else page
            self.history.append(
                Taken(
                    move.action,
                    element,
                    kept,
                    effect,
                    result.consequential,
                    decision.decided_by,
                    move.corrects,
                )
            )
            if effect.outcome == "struck":
                continue
            words = summary(move.action, element)
            step = Step(
                operation=move.action.operation,
                label=label_of(element) or move.action.value or "",
                summary=words
                if effect.outcome == "done"
                else f"{words}, but: {effect.detail or 'it did not take'}",
                decided_by=decision.decided_by,
                probability=math.prod(c.probabilities[c.key] for c in move.choices) if move.choices else None,
                ms=Timings(
                    observe=_ms(observe), decide=_ms(decide), act=effect.act_ms, settle=effect.settle_ms
                ),
                runners_up=runners_up(page, move),
            )
            self.steps.append(step)
            self.listener.step(step)
            if effect.outcome == "unknown":
                # Stop cuts a step short in the extension, and word of it may trail the step's answer.
                if self.stop.wait(_STOP_TRAILS_SECONDS):
                    return Verdict("stopped", f"{_STOPPED.reason} The last step's outcome is unknown.")
                return Verdict("error", f"{words}, then lost contact with the page: the outcome is unknown.")
        return None

    def _note_progress(self, acted: bool) -> Verdict | None:
        self.stale_tables = 0 if acted else self.stale_tables + 1
        if self.stale_tables > self.budget.stale_tables:
            return Verdict("blocked", "The page keeps changing before the approved step can be taken.")
        return None

    def _ask(self, question: Question) -> Verdict | None:
        if len(self.answers) >= self.budget.questions:
            return Verdict("needs_user", question.text)
        answer = self.browser.ask(question)
        self.deadline += answer.waited_ms / 1000
        if ending := ending_without(question, answer):
            return ending
        self.answers.append((question, answer))
        self.shown += [answer.shown] * (question.kind == "show")
        return None

    def _notify(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)
            self.listener.notice(text)


def excerpt(page: Page, element: Element | None) -> Page:
    """A job of a thousand steps must not keep a thousand pages."""
    row = element and page.row_of(element)
    return page.model_copy(
        update={"elements": [element] if element else [], "rows": [row] if row else [], "text": ""}
    )


def _ms(seconds: float) -> float:
    return round(seconds * 1000, 1)


def _flaw(situation: Situation, decision: Decision) -> str | None:
    if isinstance(decision, Consult | LookAgain):
        return None
    if not isinstance(decision, Proceed):
        return _first([validation.check_choice(choice) for choice in decision.choices])
    actions = [move.action for move in decision.moves]
    return (
        _first([validation.check_choice(choice) for move in decision.moves for choice in move.choices])
        or _first([validation.check_action(situation.page, action) for action in actions])
        or validation.check_batch(situation.page, actions)
    )


def _first(flaws: Sequence[str | None]) -> str | None:
    return next((flaw for flaw in flaws if flaw), None)
