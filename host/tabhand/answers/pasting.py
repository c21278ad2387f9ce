"""Puts one value into one field, as a policy of the ordinary loop."""

import re
from collections.abc import Callable
from datetime import datetime

from tabhand.agent.interfaces import ClaimDone, Consult, Decision, GiveUp, Move, Proceed, Situation, Verdict
from tabhand.agent.narration import label_of, quoted
from tabhand.answers.terms import phrase_of, terms_of
from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.model import Reader
from tabhand.decision.builtin.tasks import Task
from tabhand.page.amounts import amount_of
from tabhand.page.date_order import order_of_language, two_days
from tabhand.page.dates import moments_of
from tabhand.protocol.actions import Action, Question
from tabhand.protocol.table import Element
from tabhand.text.words import fold, same

_SURE = 0.5
_MESSAGE = re.compile(r"messag|comment|reply|\bnotes?\b|chat|subject|nachricht|kommentar|mensaje|消息|评论")
_WIDGET = re.compile(
    r"\b(?:text ?)?(?:box|field|input|form|area|feld|campo|cuadro|casilla|champ|case)\b|(?:输入"
    r"|文本)?框[里中]?|字段|这里"
)


def _holds_draft(field: Element) -> bool:
    """Text that is being written, rather than a value that the new one takes the place of."""
    text = field.value or ""
    is_for_prose = field.input_type in ("textarea", "rich", "code") or _MESSAGE.search(fold(label_of(field)))
    is_mid_sentence = field.focused and field.input_type == "text" and text.count(" ") >= 2
    return bool(text.strip() and (is_for_prose or is_mid_sentence))


class Pasting:
    """The Policy and Judge of that run. `announce` is told the text just before it is proposed."""

    def __init__(
        self,
        value: str,
        what: str,
        field: str,
        language: str,
        reader: Reader,
        announce: Callable[[str], None],
    ) -> None:
        self._value, self._language, self._reader, self._announce = value, language, reader, announce
        self._what, self._field = (
            phrase_of(terms_of(what)),
            phrase_of(terms_of(_WIDGET.sub(" ", fold(field)))),
        )

    def choose(self, situation: Situation) -> Decision:
        if situation.history:
            return ClaimDone()
        view = View(situation.page)
        fields = [
            c
            for c in view.controls
            if (c.is_field or c.is_select) and not c.element.secret and c.element.state == "ready"
        ]
        picked = [answer.index for question, answer in situation.answers if question.kind == "choose"]
        found = [c for c in fields if c.element.index in picked[-1:]] or self._candidates(view, fields)
        if not found:
            return GiveUp(
                f"Found no field {quoted(self._field)} here."
                if self._field
                else "Found no field to type into here."
            )
        if len(found) > 1:
            indexes = [control.element.index for control in found]
            return Consult(
                Question(
                    kind="choose",
                    text=f"Which field should get {quoted(self._value)}?",
                    table=situation.page.table,
                    candidates=indexes,
                )
            )
        field = found[0].element
        if field.input_type == "date" and (days := two_days(self._value)):
            if (day := days.settled(order_of_language(self._language), situation.answers)) is None:
                return Consult(days.question)
            action = Action(operation="type", index=field.index, value=str(day), value_kind="date")
        else:
            action = self._action(field)
        self._announce(action.value or "")
        return Proceed([Move(action)], "rule")

    def _candidates(self, view: View, fields: list[Control]) -> list[Control]:
        focused = [control for control in fields if control.element.focused]
        if not self._field and (focused or len(fields) == 1):
            return focused or fields
        name = self._field or self._what
        if exact := [control for control in fields if same(name, phrase_of(terms_of(control.label)))]:
            return exact
        ranked = self._reader.control(Task("fill", name, name, name, value=self._value), view, fields).ranked
        if ranked and ranked[0][1] >= _SURE:
            return [ranked[0][0]]
        likely = [control for control, chance in ranked if chance >= 0.15]
        return likely if len(likely) > 1 else [] if self._field else fields

    def _action(self, field: Element) -> Action:
        value = self._value
        if "type" not in field.operations:
            return Action(operation="select", index=field.index, value=value)
        if field.input_type == "date" and (moment := moments_of([value], datetime.now(), self._language)[0]):
            return Action(operation="type", index=field.index, value=str(moment.day), value_kind="date")
        if field.input_type == "number" and (amount := amount_of(value, self._language)):
            value = value if value.isdecimal() else f"{amount.value:f}"
        return Action(
            operation="type", index=field.index, value=value, suggestion=False, at_caret=_holds_draft(field)
        )

    def verdict(self, situation: Situation) -> Verdict:
        taken = situation.history[-1]
        name, held = quoted(label_of(taken.element)), taken.effect.value
        if taken.effect.outcome != "done":
            return Verdict("blocked", f"{name} did not take the value: {taken.effect.detail}")
        typed = taken.action.value or ""
        if taken.action.at_caret and fold(typed) in fold(held or ""):
            return Verdict("done", f"{name} now holds {quoted(typed)} within its text.", self._value)
        if held is None or not same(held, typed):
            return Verdict(
                "unverified",
                f"The value was typed into {name}, which shows {quoted(held or '')}.",
                self._value,
            )
        return Verdict("done", f"{name} now holds {quoted(held)}.", self._value)

    def objection(self, situation: Situation, action: Action) -> str | None:
        return None
