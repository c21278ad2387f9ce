"""Puts a query's doubts to the user, and the answers in their place."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tabhand.agent.interfaces import Browser
from tabhand.agent.loop import ending_without
from tabhand.intent.records import And, Compare, During, Except, Not, Or, Predicate, Records, State, Text
from tabhand.page import query
from tabhand.page.amounts import currency_of
from tabhand.page.cursor import Refused
from tabhand.page.names import Names
from tabhand.page.query import Doubt, Selection
from tabhand.protocol.actions import Question
from tabhand.text.words import fold

Ask = Callable[[Doubt], str]
"""Gives the user's answer, or nothing for a doubt that is to stay."""

_QUESTIONS = 5


@dataclass
class Asker:
    """Asks on a card, each question once. A card that is not answered raises Refused."""

    browser: Browser
    _answers: dict[str, str] = field(default_factory=dict)

    def __call__(self, doubt: Doubt) -> str:
        if doubt.question not in self._answers:
            question = Question(kind="value", text=doubt.question)
            answer = self.browser.ask(question)
            if ending := ending_without(question, answer):
                raise Refused(ending)
            self._answers[doubt.question] = (answer.text or "").strip(' "“”')
        return self._answers[doubt.question]


def settled(records: Records, names: Names, ask: Ask | None) -> tuple[Records, Selection]:
    """`names` is of the whole list. Doubts remain if the answers fit no row either."""
    selection = query.select(records, names.table, names)
    for _ in range(_QUESTIONS):
        if not (ask and selection.doubts and (answer := ask(selection.doubts[0]))):
            break
        records = _answered(records, selection.doubts[0], answer)
        selection = query.select(records, names.table, names)
    return records, selection


def _answered(records: Records, doubt: Doubt, answer: str) -> Records:
    def mended(test: Predicate) -> Predicate:
        match test:
            case And() | Or():
                return replace(test, tests=tuple(map(mended, test.tests)))
            case Not():
                return Not(mended(test.test))
            case Except() if doubt.kind == "exception" and test.words == doubt.words:
                return Except(Records(where=Text(answer)), answer)
            case Except():
                return replace(test, records=_answered(test.records, doubt, answer))
            case Text() if doubt.kind in ("unmatched", "ambiguous") and test.words == doubt.words:
                return replace(test, words=answer)
            case Compare() if doubt.kind == "units":
                return replace(test, unit=currency_of(answer, "en") or answer)
            case Text() | State() | Compare() | During() if doubt.kind == "column":
                unnamed = {Compare: "amounts", During: "dates"}.get(type(test))
                return replace(test, field=fold(answer)) if (test.field or unnamed) == doubt.words else test
        return test

    order = records.order
    if order and doubt.kind == "column" and order.field == doubt.words:
        order = replace(order, field=fold(answer))
    return replace(records, where=mended(records.where), order=order)
