"""Holds a run to its goal, whichever policy chose the steps."""

from collections.abc import Sequence
from dataclasses import replace

from tabhand.agent.interfaces import NO_WAITING, ClaimDone, Consult, LookAgain, Situation, Verdict
from tabhand.agent.narration import label_of, quoted
from tabhand.decision.builtin import model
from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.grounding import Candidate, plans_of
from tabhand.decision.builtin.policy import BuiltinPolicy
from tabhand.decision.builtin.pursuit.episode import forbids
from tabhand.decision.builtin.tasks import TOGGLE_ACTS, Task
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Element
from tabhand.text.words import same

_REPLAYS = 20


class GoalJudge:
    def __init__(self, goal: str, plans: Sequence[Candidate]) -> None:
        self._goal, self._plans, self._plan = goal, plans, plans[0].plan

    def verdict(self, situation: Situation) -> Verdict:
        """Whether the steps cover the goal. Whether the site stored them is for the verifier to say."""
        claim = situation.claim
        if claim is None or claim.account is None:
            # Another model chose the steps, so they are held against this one's reading of the goal.
            policy = BuiltinPolicy(self._goal, model.load(), self._plans)
            ending = _replay(policy, situation)
            if policy.episode and isinstance(ending, ClaimDone):
                return policy.episode.account()
            left = quoted(((policy.episode and policy.episode.upcoming(0)) or Task("do", self._goal)).text)
            if situation.history:
                return Verdict("unverified", f"The steps ran, but the page shows no proof of {left}.")
            return Verdict("blocked", f"The model took no step, and the page does not show {left} as done.")
        return claim.account

    def objection(self, situation: Situation, action: Action) -> str | None:
        element = situation.page.element(action.index)
        if element is None or action.operation == "scroll":
            return None
        reader = model.load().reader(self._goal)
        if ban := forbids(self._plan, reader, label_of(element)):
            return f"the goal says not to {quoted(ban)}"
        for task in self._plan.tasks:
            is_named = task.act in TOGGLE_ACTS and same(task.target, element.name) and action.checked is None
            if is_named and element.checked == (task.act in ("check", "on")):
                return f"{quoted(element.name)} is already as asked"
        if element.submits and (empty := self._still_empty(situation, element)):
            return f"{quoted(empty.name)} is still empty"
        return None

    def _still_empty(self, situation: Situation, button: Element) -> Element | None:
        given = {taken.action.value for taken in situation.history}
        touched = {taken.element.node for taken in situation.history if taken.element}
        wanted = [
            task.target
            for task in self._plan.tasks
            if task.value and task.value not in given and not task.record
        ]
        fields = (e for e in situation.page.elements if e.form == button.form and "type" in e.operations)
        blank = (e for e in fields if not e.value and not e.secret and e.node not in touched)
        return next((e for e in blank if button.primary and any(same(name, e.name) for name in wanted)), None)


def _replay(policy: BuiltinPolicy, end: Situation) -> object:
    history, answers = end.history, list(end.answers)
    starts = [n for n, taken in enumerate(history) if n == 0 or taken.page is not history[n - 1].page]
    given = 0
    decision: object = None
    for start in [*starts, len(history)]:
        page = history[start].page if start < len(history) else end.page
        if start < len(history) and history[start].action.operation == "wait":
            # The loop, not the policy, handed the page's own dialog over.
            given = next(
                (n + 1 for n in range(given, len(answers)) if answers[n][0].kind == "hand_over"), given
            )
        for _ in range(_REPLAYS):
            now = replace(
                end,
                page=page,
                history=history[:start],
                answers=answers[:given],
                vetoed=(),
                notify=lambda _: None,
                stop=NO_WAITING,
            )
            decision = policy.choose(now)
            if isinstance(decision, LookAgain):
                continue
            if not isinstance(decision, Consult):
                break
            asked = [n for n in range(given, len(answers)) if answers[n][0].text == decision.question.text]
            if not asked:
                break
            answers[asked[0]], given = (decision.question, answers[asked[0]][1]), asked[0] + 1
    return decision


def text_for(situation: Situation, element: Element, plans: Sequence[Candidate] = ()) -> str | None:
    """The text from the goal that belongs in this field."""
    reader = model.load().reader(situation.goal)
    typed = {t.action.value for t in situation.history if t.effect.outcome in ("done", "struck")}
    tasks = (plans or plans_of(reader.parse(situation.goal)))[0].plan.tasks
    waiting = [
        task
        for task in tasks
        if task.value and task.value not in typed and not task.sign and task.act != "create"
    ]
    if len(waiting) < 2:
        searched = next((task.record for task in tasks if task.record and element.role == "searchbox"), None)
        return searched or next((task.value for task in waiting), None)
    view = View(situation.page)
    fields: list[Control] = [control for control in view.controls if control.is_field]

    def fit(task: Task) -> float:
        ranked = reader.control(task, view, fields).ranked
        return next((chance for control, chance in ranked if control.element is element), 0)

    return max(waiting, key=fit).value
