"""Fills a form from the saved details under one card, and submits nothing."""

from collections.abc import Sequence

from tabhand.agent.interfaces import ClaimDone, Decision, Move, Proceed, Situation, Verdict
from tabhand.agent.narration import label_of, quoted, summary
from tabhand.memory.autofill.fields import Field, fields_for
from tabhand.memory.autofill.requests import FillRequest
from tabhand.memory.autofill.values import action_for, holds, value_of
from tabhand.models.meaning import Meaning
from tabhand.protocol.actions import Action
from tabhand.protocol.details import Detail
from tabhand.protocol.table import Page

DECIDED_BY = "saved details"


class Filler:
    """Policy and judge. A field that appears once the country is chosen gets a second card."""

    def __init__(self, request: FillRequest, saved: Sequence[Detail], meaning: Meaning) -> None:
        self._request, self._saved, self._meaning = request, saved, meaning

    def plan(self, page: Page) -> list[tuple[Field, str, Action | None]]:
        """Each field that was asked for, its saved value, and how to enter that."""
        fields = fields_for(self._request, self._saved, page, self._meaning)
        values = [(field, value_of(field, fields, self._saved)) for field in fields]
        if {"all", "contact"} & set(
            self._request.kinds
        ):  # What the user has typed is not overwritten unasked.
            values = [
                (f, f.element.value if _is_typed(f) and f.element.value else value) for f, value in values
            ]
        return [
            (field, value, action_for(field, value, self._saved) if value else None)
            for field, value in values
        ]

    def choose(self, situation: Situation) -> Decision:
        if any(taken.corrects for taken in situation.history):
            return ClaimDone()
        tried = {taken.element.node for taken in situation.history if taken.element}
        waiting = [
            (field, action)
            for field, _, action in self.plan(situation.page)
            if action and not holds(field.element, action)
            if field.element.node not in tried and action not in situation.vetoed
        ]
        waiting.sort(key=lambda pair: pair[0].kind != "country")  # It may redraw the rest of the address.
        return Proceed([Move(action) for _, action in waiting], DECIDED_BY) if waiting else ClaimDone()

    def verdict(self, situation: Situation) -> Verdict:
        if corrected := next((taken for taken in situation.history if taken.corrects), None):
            return Verdict(
                "unverified", f"{summary(corrected.action, corrected.element)}, where you pointed."
            )
        entered = {t.element.node for t in situation.history if t.element and t.effect.outcome == "done"}
        struck = {t.element.node for t in situation.history if t.element and t.is_struck}
        held, gaps = [], []
        for field, value, action in self.plan(situation.page):
            element = field.element
            name = quoted(label_of(element), 40)
            if element.node in struck:
                continue
            if action and (holds(element, action) or (element.node in entered and element.value)):
                held.append(name)
            elif action:
                gaps.append(f"{name} did not take its value.")
            elif value:
                gaps.append(f"{name} does not offer what you saved.")
            elif not element.value and (element.required or field.kind != "address-line2"):
                gaps.append(f"Nothing is saved for {name}.")
        if not held:
            return Verdict("blocked", " ".join(gaps) or "The page no longer shows the fields.")
        said = (
            f"Your saved details {'are now' if situation.history else 'were already'} in {', '.join(held)}."
        )
        failed = any(not gap.startswith("Nothing") for gap in gaps)
        return Verdict("unverified" if failed else "done", " ".join([said, *gaps]))

    def objection(self, situation: Situation, action: Action) -> str | None:
        return None


def _is_typed(field: Field) -> bool:
    return "select" not in field.element.operations
