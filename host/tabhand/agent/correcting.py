"""After "Not this one": the same step on the element that the user pointed at, whichever policy chose it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tabhand.agent.interfaces import Mistake, Move, Proceed, Situation, Taken
from tabhand.agent.narration import label_of, quoted
from tabhand.agent.validation import check_action
from tabhand.protocol.actions import Action, ActResult
from tabhand.protocol.table import Element, Page

BY_USER = "user"


def aimed_at(page: Page, action: Action, element: Element) -> Action | None:
    """The action as that element can take it, or None if it can't."""
    checked = action.checked if element.checked is not None or action.operation == "select" else None
    tries = [action.model_copy(update={"index": element.index, "checked": checked})]
    if action.operation in ("type", "select"):
        other = "type" if action.operation == "select" else "select"
        tries.append(
            Action.model_validate({"operation": other, "index": element.index, "value": action.value})
        )
    if action.operation != "type" or "type" not in element.operations:
        tries.append(Action(operation="click", index=element.index))
    if element.secret:
        return None
    return next((each for each in tries if check_action(page, each) is None), None)


def as_proposed(situation: Situation) -> Situation:
    """A policy goes on from a corrected step as from its own, so that it confirms it and looks for proof.

    Where it was only looking for the way and the user went straight to the command, the step stays foreign.
    """

    def own(taken: Taken) -> Taken:
        mistake = taken.corrects
        if mistake is None or (taken.consequential and not mistake.consequential):
            return taken
        return replace(taken, action=mistake.action)

    if not any(taken.corrects for taken in situation.history):
        return situation
    return replace(situation, history=tuple(map(own, situation.history)))


@dataclass
class Corrections:
    rejected: set[str] = field(default_factory=set)
    pending: tuple[Mistake, str] | None = None
    amendments: list[tuple[Action, str]] = field(default_factory=list)
    """The fills that the user asked for on a card, each with its field's node."""

    def amend(self, page: Page, actions: Sequence[Action]) -> None:
        self.amendments = [(a, field.node) for a in actions if (field := page.element(a.index))]

    def note(self, page: Page, move: Move, result: ActResult) -> None:
        if element := page.element(move.action.index):
            mistake = move.corrects or Mistake(
                move.action, element, page.row_of(element), result.consequential
            )
            self.rejected = (self.rejected | {element.node}) - {result.pointed, ""}
            self.pending = mistake, result.pointed

    def settle(self, acted: bool) -> None:
        if acted:
            self.pending = None

    def redirected(self, situation: Situation) -> Proceed | None:
        while self.amendments:
            fill, node = self.amendments.pop(0)
            field = next((e for e in situation.page.elements if e.node == node), None)
            if field and (aimed := aimed_at(situation.page, fill, field)):
                return Proceed([Move(aimed)], BY_USER)
        if self.pending is None:
            return None
        mistake, node = self.pending
        element = next((e for e in situation.page.elements if node and e.node == node), None)
        if element and (action := aimed_at(situation.page, mistake.action, element)):
            return Proceed([Move(action, corrects=mistake)], BY_USER)
        situation.notify(
            f"{quoted(label_of(element))} can't take this step."
            if element
            else "What you pointed at is gone."
        )
        self.pending = None
        self.rejected.discard(mistake.element.node)
        return None

    def objection(self, page: Page, action: Action) -> str | None:
        element = page.element(action.index)
        return "you said that it is not the one" if element and element.node in self.rejected else None
