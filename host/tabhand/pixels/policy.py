"""Decides when the pictures are worth reading, and leaves the choosing to the run's own policy."""

from dataclasses import replace

from tabhand.agent.interfaces import (
    ClaimDone,
    Consult,
    Decision,
    GiveUp,
    LookAgain,
    Move,
    Policy,
    Proceed,
    Situation,
)
from tabhand.agent.narration import label_of, quoted
from tabhand.agent.validation import is_fill
from tabhand.decision.builtin.tasks import VALUE_ACTS, Task
from tabhand.pixels import ocr
from tabhand.pixels.eyes import Eyes
from tabhand.pixels.naming import Naming
from tabhand.protocol.actions import Action, Question
from tabhand.protocol.pixels import is_painted
from tabhand.protocol.table import Element
from tabhand.text.words import coverage

_PROMINENT = 0.2
"""Pictures that fill this much of the view are the page, and come before its links."""
_FEW_CONTROLS = 12
_RULE = "pixels"

NEEDS_THE_EXTRA = (
    "It may be drawn in a canvas or an image. To read those, install Tabhand with its `ocr` extra "
    "(`tabhand[ocr]`)."
)
_CANNOT_TYPE = "This page draws on a canvas, and Tabhand can't type there."
_HUMAN_CHECK = Question(
    kind="hand_over", text="The page wants to check that you are human. Please complete it."
)


def _drawn_question(situation: Situation) -> Question | None:
    """A confirmation that the last click brought up. The goal names no answer, so that is the user's."""
    if not situation.history or not is_painted((last := situation.history[-1]).element):
        return None
    before = {element.name for element in last.page.elements}
    for name in (e.name for e in situation.page.elements if is_painted(e) and e.name not in before):
        question = Question(kind="hand_over", text=f"The page is asking {quoted(name)}. Please answer it.")
        if name.endswith(("?", "？")) and all(question != asked for asked, _ in situation.answers):
            return question
    return None


class Looking:
    def __init__(self, policy: Policy, eyes: Eyes, naming: Naming) -> None:
        self._policy, self._eyes, self._naming = policy, eyes, naming
        self._missed = False
        """A picture went unread for want of the extra."""

    def choose(self, situation: Situation) -> Decision:
        eyes = self._eyes
        if eyes.human_check and self._naming.pending(situation.history):
            return Consult(_HUMAN_CHECK)
        decision = self._policy.choose(situation)
        if eyes.open:
            decision = self._named_click(situation, decision) or decision
        elif self._is_worth_a_look(situation, decision):
            if ocr.is_installed():
                eyes.open = True
                return LookAgain()
            self._missed = True
        if isinstance(decision, ClaimDone) and (question := _drawn_question(situation)):
            return Consult(question)
        if self._types_astray(situation, decision):
            return GiveUp(_CANNOT_TYPE)
        return self._explained(situation, decision) if isinstance(decision, GiveUp) else decision

    def _is_worth_a_look(self, situation: Situation, decision: Decision) -> bool:
        if isinstance(decision, ClaimDone) or not self._is_searching(situation, decision):
            return False
        if not self._naming.clicks or not (pictures := self._eyes.pictures()).count:
            return False
        if not (lacking := self._naming.lacking(situation.page, situation.history)):
            return False
        if isinstance(decision, GiveUp) or not pictures.share:
            return isinstance(decision, GiveUp)
        is_plain_command = lacking[0].act != "open" and not (lacking[0].record or lacking[0].place)
        is_sparse = len(situation.page.elements) <= _FEW_CONTROLS
        return pictures.share >= _PROMINENT or is_sparse or (is_plain_command and not decision.sure)

    def _is_searching(self, situation: Situation, decision: Decision) -> bool:
        """Whether the policy is after a way to the thing, and not at the thing itself."""
        if not isinstance(decision, Proceed):
            return True
        action = decision.moves[0].action
        element = situation.page.element(action.index)
        if action.operation == "scroll" or element is None:
            return not decision.sure
        if is_fill(action, element):
            return False
        if any(self._naming.spells(task, element.name) for task in self._naming.clicks):
            return False
        return not decision.sure or bool(element.href) or not element.name

    def _named_click(self, situation: Situation, decision: Decision) -> Decision | None:
        """The goal was read before the pictures were, so a policy may pass over its very words in them."""
        pending, last = self._naming.pending(situation.history), situation.history[-1:]
        if not pending:
            was_ours = any(taken.decided_by == _RULE and taken.effect.outcome == "done" for taken in last)
            return ClaimDone() if was_ours and self._naming.only_clicks else None
        if isinstance(decision, ClaimDone) or not self._is_searching(situation, decision):
            return None
        if isinstance(decision, Proceed) and is_painted(
            situation.page.element(decision.moves[0].action.index)
        ):
            return None
        named = [
            e for e in situation.page.elements if is_painted(e) and self._naming.spells(pending[0], e.name)
        ]
        if len(named) != 1 or (pending[0].record and coverage(pending[0].record, named[0].name) < 1):
            return None
        action = Action(
            operation="double_click" if pending[0].act == "double" else "click", index=named[0].index
        )
        return None if action in situation.vetoed else Proceed([Move(action)], _RULE)

    def _types_astray(self, situation: Situation, decision: Decision) -> bool:
        """Text meant for a cell that is drawn must not land in whatever field the page also has."""
        if not isinstance(decision, Proceed) or (action := decision.moves[0].action).operation != "type":
            return False
        field = situation.page.element(action.index)
        task = next((t for t in self._naming.tasks if t.act in VALUE_ACTS and t.value == action.value), None)
        if field is None or task is None or self._is_meant(task, field):
            return False
        if situation.history and is_painted((last := situation.history[-1]).element):
            return not field.focused and any(e.node == field.node for e in last.page.elements)
        return (
            not decision.sure
            and bool(task.target or task.record)
            and self._eyes.pictures().share >= _PROMINENT
        )

    def _is_meant(self, task: Task, field: Element) -> bool:
        return coverage(task.target, label_of(field)) > 0 or self._naming.names(task, label_of(field))

    def _explained(self, situation: Situation, decision: GiveUp) -> GiveUp:
        remark = NEEDS_THE_EXTRA if self._missed else self._eyes.problem
        given = {taken.action.value for taken in situation.history}
        has_text = any(task.act in VALUE_ACTS and task.value not in given for task in self._naming.tasks)
        if not remark and has_text and self._eyes.pictures().canvas:
            remark = _CANNOT_TYPE
        return replace(decision, reason=f"{decision.reason} {remark}") if remark else decision
