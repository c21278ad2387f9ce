"""Does to the other element what the last run did to the wrong one."""

from collections.abc import Callable
from dataclasses import replace

from tabhand.agent.interfaces import (
    ClaimDone,
    Consult,
    Decision,
    GiveUp,
    Move,
    Policy,
    Proceed,
    Situation,
    Taken,
    Verdict,
)
from tabhand.agent.narration import label_of, quoted, summary
from tabhand.agent.validation import check_batch
from tabhand.memory.followups.returning import DECIDED_BY
from tabhand.memory.followups.rivals import is_pick
from tabhand.memory.recent import Pick
from tabhand.protocol.actions import Action, Question
from tabhand.protocol.table import Element, Page


class Switch:
    """Policy and judge. If the goal's own policy also takes the other one, it does the goal's later steps."""

    def __init__(
        self,
        wrong: Pick,
        rivals: Callable[[Page], list[Element]],
        onward: Policy | None,
        unfinished: str = "",
    ) -> None:
        self._wrong, self._rivals, self._onward, self._unfinished = wrong, rivals, onward, unfinished
        self._asked: dict[int, str] = {}
        self._node = ""
        self._hidden: set[str] = set()
        self._undo_tried = False
        self._goes_on = False

    def choose(self, situation: Situation) -> Decision:
        page = situation.page
        if self._step(situation):
            if self._onward and self._goes_on:
                return self._onward.choose(self._narrowed(situation))
            undo = None if self._undo_tried else self._undo(page)
            self._undo_tried = True
            return Proceed([Move(undo)], DECIDED_BY) if undo else ClaimDone()
        rivals = self._rivals(page)
        if not rivals or situation.vetoed:
            return GiveUp(f"Found no other one like {quoted(label_of(self._wrong.element))} on this page.")
        answered = [self._asked.get(answer.index or 0) for _, answer in situation.answers]
        chosen = rivals[0] if len(rivals) == 1 else next((e for e in rivals if e.node in answered), None)
        if chosen is None:
            self._asked = {e.index: e.node for e in rivals}
            text = "Which one did you mean?"
            return Consult(Question(kind="choose", text=text, table=page.table, candidates=list(self._asked)))
        self._node = chosen.node
        self._hidden = {e.node for e in page.elements if e in rivals or is_pick(page, e, self._wrong)}
        if self._onward:
            own = self._onward.choose(self._narrowed(situation))
            self._goes_on = isinstance(own, Proceed) and any(
                m.action.index == chosen.index for m in own.moves
            )
            if self._goes_on and not self._undo(page):
                return own
            self._goes_on = False
        actions = [self._wrong.action.model_copy(update={"index": chosen.index})]
        if (undo := self._undo(page)) and not check_batch(page, [undo, *actions]):
            actions.insert(0, undo)
        return Proceed([Move(action) for action in actions], DECIDED_BY)

    def verdict(self, situation: Situation) -> Verdict:
        step = self._step(situation)
        assert step is not None
        if step.effect.outcome != "done":
            return Verdict("blocked", step.effect.detail or "The step on the other one did not take.")
        row = step.page.row_of(step.element) if step.element else None
        place = row.text if row else step.element and step.element.section
        said = (
            summary(step.action, step.element) + (f" in {quoted(place, 60)}" if place else "") + " instead."
        )
        if self._wrong.done and not any(
            taken.element and self._is_wrong(taken) for taken in situation.history
        ):
            said += " The earlier step was not undone."
        if self._unfinished and not self._goes_on:
            return Verdict("unverified", f"{said} The rest of {quoted(self._unfinished)} was not repeated.")
        now = next((e for e in situation.page.elements if e.node == self._node), None)
        shown = (
            now and step.element and (now.checked, now.value) != (step.element.checked, step.element.value)
        )
        is_proven = shown or step.effect.wrote or step.effect.navigated
        return Verdict("done" if is_proven and not self._unfinished else "unverified", said)

    def objection(self, situation: Situation, action: Action) -> str | None:
        return None

    def _is_wrong(self, taken: Taken) -> bool:
        return taken.element is not None and taken.element.node == self._wrong.element.node

    def _step(self, situation: Situation) -> Taken | None:
        """On the other one, or on what the user pointed at in its card."""
        steps = (t for t in situation.history if t.corrects or (t.element and t.element.node == self._node))
        return next(steps, None)

    def _narrowed(self, situation: Situation) -> Situation:
        kept = [e for e in situation.page.elements if e.node == self._node or e.node not in self._hidden]
        return replace(situation, page=situation.page.model_copy(update={"elements": kept}), answers=())

    def _undo(self, page: Page) -> Action | None:
        """A tick or a value goes back to what it was. A click can't be taken back."""
        was, action = self._wrong.element, self._wrong.action
        now = next((e for e in page.elements if e.node == was.node and e.state == "ready"), None)
        if not self._wrong.done or now is None:
            return None
        if was.checked is not None and now.checked != was.checked and "radio" not in was.role:
            return Action(operation="click", index=now.index, checked=was.checked)
        if action.operation == "type" and not action.enter and now.value != was.value:
            return Action(operation="type", index=now.index, value=was.value or "", suggestion=False)
        if action.operation == "select" and was.value and now.value != was.value and not was.multiple:
            return Action(operation="select", index=now.index, value=was.value)
        return None
