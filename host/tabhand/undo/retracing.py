"""Puts old values back by the moves that set the new ones, under one card that lists them all."""

from collections.abc import Sequence
from urllib.parse import urldefrag

from tabhand.agent.interfaces import Aim, Proceed, Verdict
from tabhand.agent.interfaces import Move as Gesture
from tabhand.agent.narration import quoted
from tabhand.bridge.browser import ExtensionBrowser
from tabhand.bulk.script import Script
from tabhand.execute.identity import is_identical, state_of
from tabhand.execute.postconditions import spelt
from tabhand.execute.recovery import Steps, Stuck
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Element
from tabhand.protocol.undo import CoverUndo, Reversal, ReversalStep
from tabhand.text.words import coverage
from tabhand.undo import marks
from tabhand.undo.deeds import Deed, Move, has_changed_since

_DRAWING_SECONDS = (0.4, 1.0, 2.5)
_TRIES = 3


def _action(move: Move, index: int | None = None) -> Action:
    if isinstance(move.old, bool):
        return Action(operation="click", index=index, checked=move.old)
    if move.takes_out:
        return Action(operation="select", index=index, value=move.value, checked=False)
    value = move.value if move.old is None else move.old
    return Action(operation=move.operation, index=index, value=value, enter=move.enter, suggestion=False)


def _going(action: Action) -> Proceed:
    """Not counted, since after a counted step the verifier leaves a field that saves itself to the job."""
    return Proceed([Gesture(action)], "undo", aim="look")


def card_for(run: str, deeds: Sequence[Deed]) -> CoverUndo:
    def step(move: Move) -> ReversalStep:
        gesture = _action(move).model_dump(include={"operation", "value", "checked", "enter"})
        return ReversalStep(role=move.mark.role, name=move.mark.name, row=move.mark.row, **gesture)

    reversals = [Reversal(address=deed.address, steps=list(map(step, deed.moves))) for deed in deeds]
    return CoverUndo(method="cover_undo", run=run, reversals=reversals)


class Retracing(Script):
    """One deed. Nothing is entered until every field is known to hold what the run left there."""

    def __init__(self, browser: ExtensionBrowser, deed: Deed, is_fresh: bool) -> None:
        """`is_fresh`: the tab shows what the site has, as it does just after a deed was reversed there."""
        super().__init__(browser)
        self._deed, self._is_fresh = deed, is_fresh

    def steps(self) -> Steps[Verdict]:
        deed = self._deed
        try:
            if deed.is_saved:
                yield from self._load()
            for at, move in enumerate(deed.moves):
                is_first_field = move.old is not None and all(m.old is None for m in deed.moves[:at])
                if is_first_field and (yield from self._is_as_before()):
                    return Verdict("done", f"{deed.says} looks as it was already.")
                yield from self._make(move)
        except Stuck as stuck:
            return Verdict("blocked", f"{deed.says} was left as it is: {stuck}.")
        return Verdict("done", f"{deed.says} is as it was before.")

    def _load(self) -> Steps[None]:
        address = self._deed.address
        if self.view.page.url != address:
            # An address that differs only in its fragment loads nothing.
            was_here = urldefrag(self.view.page.url).url == urldefrag(address).url
            yield _going(Action(operation="open_url", value=address))
            if not was_here:
                return
        elif self._is_fresh:
            return
        # Loading an answer to a form again would send the form again.
        again = (
            Action(operation="open_url", value=address)
            if self.view.page.posted
            else Action(operation="reload")
        )
        yield _going(again)

    def _find(self, move: Move) -> Steps[Element]:
        mark, has_sought = move.mark, False
        for seconds in (*_DRAWING_SECONDS, None):
            if element := marks.find(self.view.page, mark):
                return element
            is_elsewhere = mark.row and self.view.page.rows and not marks.rows_of(self.view.page, mark)
            if is_elsewhere and not has_sought and self.situation.seek:
                has_sought = True
                self.situation.seek(mark.row)
            elif seconds:
                self.browser.pause(seconds)
            else:
                break
            yield from self.look(rows=mark.row)
        raise Stuck(
            f"the page no longer offers {quoted(mark.name)}" + f" for {quoted(mark.row)}" * bool(mark.row)
        )

    def _is_as_before(self) -> Steps[bool]:
        fills = [move for move in self._deed.moves if move.old is not None]
        yield from self._find(fills[0])
        fields = [(move, marks.find(self.view.page, move.mark)) for move in fills]
        for move, field in fields:
            self._check(move, field)
        return all(field and self._holds_old(move, field) for move, field in fields)

    def _check(self, move: Move, field: Element | None) -> None:
        if field and has_changed_since(move, field):
            raise Stuck(f"{quoted(move.mark.name)} has been changed since, to {spelt(state_of(field))}")

    def _holds_old(self, move: Move, field: Element) -> bool:
        if move.takes_out:
            return coverage(move.value or "", field.value or "") < 1
        return move.old is not None and is_identical(state_of(field), move.old)

    def _make(self, move: Move) -> Steps[None]:
        for _ in range(_TRIES):
            element = yield from self._find(move)
            if move.old is not None:
                self._check(move, element)
                if self._holds_old(move, element):
                    return
            before = len(self.situation.history)
            # Not counted, so that the verifier proves it as it does any change.
            aim: Aim = "change" if self._deed.is_saved else "enter"
            yield Proceed([Gesture(_action(move, element.index))], "undo", aim=aim)
            for taken in self.situation.history[before:]:
                if taken.effect.outcome != "done":
                    raise Stuck(taken.effect.detail or "a step did not take")
                return
        raise Stuck("the page keeps changing")
