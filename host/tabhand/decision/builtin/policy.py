"""The built-in policy: reads the goal into a plan, and pursues its tasks one after another."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from tabhand.agent import handover
from tabhand.agent.interfaces import (
    Aim,
    ClaimDone,
    Consult,
    Decision,
    GiveUp,
    LookAgain,
    Proceed,
    Situation,
    Taken,
)
from tabhand.decision.builtin import weights
from tabhand.decision.builtin.controls import View
from tabhand.decision.builtin.grounding import Candidate, candidates, fittest
from tabhand.decision.builtin.model import Model, Reader
from tabhand.decision.builtin.pursuit import commands, copying, creating, filling, gestures, lists, submitting
from tabhand.decision.builtin.pursuit.choosing import choose
from tabhand.decision.builtin.pursuit.picking import pick
from tabhand.decision.builtin.pursuit.trail import SURE, Lost, Steps, Trail
from tabhand.execute.cues import is_sign_in, signs_in
from tabhand.goals.lexicon import is_statement
from tabhand.goals.plan import FORM_ACTS, Plan
from tabhand.goals.tasks import TOGGLE_ACTS, Task
from tabhand.goals.words import coverage, fold, same
from tabhand.protocol.actions import Question

_NEEDS_A_WRITER = (
    "That needs writing or judgement, which the local model can't do. Give the exact text or choice instead."
)


def _decline(trail: Trail, task: Task) -> Steps[None]:
    raise Lost("Found no answer to that on this page.")
    yield


_PURSUITS: dict[str, Callable[[Trail, Task], Steps[int] | Steps[None]]] = {
    **dict.fromkeys(("open", "do", "double", "hover", "upload"), commands.command),
    **dict.fromkeys(FORM_ACTS, filling.fill_in),
    **dict.fromkeys(("key", "scroll", "back", "reload", "wait", "url", "drag"), gestures.gesture),
    "create": creating.create,
    "submit": submitting.submit,
    "search": lists.search,
    "sort": lists.sort,
    "filter": lists.narrow,
    "ask": _decline,
}


def _aim(trail: Trail) -> Aim:
    tasks, act = trail.plan.tasks, trail.plan.tasks[trail.done].act
    if act in ("open", "search", "sort", "filter", "scroll", "back", "reload", "wait", "url", "hover"):
        return "look"
    start = max((n for n in range(trail.done + 1) if tasks[n].act not in (*FORM_ACTS, "submit")), default=0)
    if tasks[start].act == "create" or act == "post":
        return "create"
    rest = [task.act for task in tasks[trail.done :]]
    is_gesture = act in FORM_ACTS and "submit" not in rest and not tasks[trail.done].is_terse
    return "enter" if is_gesture else "change"


def _login_in_the_way(trail: Trail, task: Task) -> Question | None:
    """A value for another page must not land in a sign-in form's box for the name."""
    page = trail.view.page
    if (
        task.act not in FORM_ACTS
        or trail.situation.history
        or trail.situation.answers
        or not is_sign_in(page)
    ):
        return None
    is_here = not task.target or any(coverage(task.target, c.label) > 0.5 for c in trail.view.controls)
    return None if is_here or signs_in(task.text) else handover.for_login(page)


def _is_remark(trail: Trail, task: Task) -> bool:
    """The tagger was in doubt, the goal asks for something else, and the page has nothing of the kind."""
    tells_of_past = re.match(r"(\w{3,}ed|seen|done|got)\b", fold(task.text))
    if (
        task.act == "set"
        and trail.done
        and not task.record
        and re.match(r"(he|she|they|we)\b", fold(task.text))
    ):
        fill = choose(trail, task)
        return fill is None or fill.chance < SURE
    if not (task.may_be_remark or tells_of_past) or task.value or task.record or task.implied:
        return False
    others = [other for other in trail.plan.tasks[trail.done + 1 :] if not other.implied]
    is_afterword = trail.done > 0 and is_statement(fold(task.text))
    return (
        task.act in ("do", "set", *TOGGLE_ACTS) and bool(others or is_afterword) and pick(trail, task) is None
    )


def read_plans(goal: str, reader: Reader, view: View) -> list[Candidate]:
    """A goal that is word for word a control's label needs no reading."""
    if any(control.is_pressable and same(goal, control.label) for control in view.controls):
        return [Candidate(Plan((Task("do", goal, goal, goal),)), 0)]
    return candidates(reader.readings(goal))


class BuiltinPolicy:
    def __init__(self, goal: str, model: Model) -> None:
        self._goal, self._model = goal, model
        self.trail: Trail | None = None
        self._plans: list[Candidate] = []
        self._steps: Steps[int] | Steps[None] | None = None
        self._proposal: Proceed | Consult | LookAgain | None = None
        self._has_shared = False

    def choose(self, situation: Situation) -> Decision:
        trail = self._catch_up(situation)
        tasks = trail.plan.tasks
        if any(task.act == "write" for task in tasks):
            return GiveUp(_NEEDS_A_WRITER)
        if not tasks:
            return GiveUp("The goal says only what not to do.")
        while trail.done < len(tasks):
            if self._steps is None:
                trail.plan = fittest(self._plans, trail.plan, trail.done, trail.view)
            task = trail.plan.tasks[trail.done]
            pursue = (
                lists.tick_all
                if task.act in TOGGLE_ACTS and (task.every or task.exceptions)
                else _PURSUITS[task.act]
            )
            if self._steps is None and (copying.is_source(task, trail.upcoming()) or _is_remark(trail, task)):
                trail.done += 1
                continue
            if self._steps is None and (login := _login_in_the_way(trail, task)):
                return Consult(login)
            self._steps = self._steps or pursue(trail, task)
            try:
                self._proposal = next(self._steps)
                if isinstance(self._proposal, Proceed):
                    self._proposal = replace(self._proposal, aim=_aim(trail))
                return self._proposal
            except StopIteration as finished:
                trail.done += finished.value or 1
                self._steps = None
            except Lost as lost:
                self._steps = None
                return GiveUp(str(lost), sure=False)
        account = None if self._has_shared else trail.account()
        return ClaimDone(sure=trail.confidence >= 0.5 or bool(situation.history), account=account)

    def _catch_up(self, situation: Situation) -> Trail:
        """Tell the waiting task what came of its step."""
        view, trail = View(situation.page), self.trail
        if trail is None:
            reader = self._model.reader(self._goal)
            if not weights.MULTILINGUAL.is_fetched() and not self._model.is_english(self._goal):
                situation.notify("The model for other languages is missing: `tabhand install` fetches it.")
            self._plans = read_plans(self._goal, reader, view)
            self.trail = Trail(self._plans[0].plan, reader, situation, view)
            return self.trail
        new = situation.history[len(trail.situation.history) :]
        answers = situation.answers[len(trail.situation.answers) :]
        proposal, self._proposal = self._proposal, None
        proposed = [move.action for move in proposal.moves] if isinstance(proposal, Proceed) else []
        trail.taken = new if [taken.action for taken in new] == proposed[: len(new)] else ()
        trail.answer = next(
            (a for q, a in answers if isinstance(proposal, Consult) and q == proposal.question), None
        )
        trail.interrupted = any(question.kind == "hand_over" for question, _ in answers)
        trail.situation, trail.view = situation, view
        if new and not trail.taken:
            self._credit(trail, new)
        return trail

    def _credit(self, trail: Trail, steps: Sequence[Taken]) -> None:
        """Another policy took these. One that plainly did the task counts, but proves nothing."""
        self._steps, self._has_shared = None, True
        for taken in steps:
            if (task := trail.upcoming(0)) is None:
                return
            gave_value = bool(task.value) and same(task.value, taken.action.value or "")
            toggled = (
                task.act in TOGGLE_ACTS and taken.element is not None and taken.element.checked is not None
            )
            commanded = task.act in ("do", "submit") and (taken.effect.wrote or taken.consequential)
            named = (
                task.act == "open" and taken.element is not None and same(task.subject, taken.element.name)
            )
            if taken.effect.outcome == "done" and (gave_value or toggled or commanded or named):
                trail.done += 1
                trail.prove(None)
                if task.act in FORM_ACTS:
                    trail.unsaved.append(taken)
                else:
                    trail.leave_form()
