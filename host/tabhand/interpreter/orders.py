"""Actions that another program chose from an earlier reading, carried out on the page as it is now."""

from collections.abc import Sequence

from tabhand.agent import validation
from tabhand.agent.interfaces import ClaimDone, Decision, GiveUp, Move, Proceed, Situation, Verdict
from tabhand.agent.narration import summary
from tabhand.protocol.actions import Action
from tabhand.protocol.base import TabhandError
from tabhand.protocol.table import Element, Page

_WORDS = 300


class Order:
    """Policy and judge. Raises TabhandError at once for actions that do not fit their own table."""

    def __init__(self, seen: Page, actions: Sequence[Action], agent: str) -> None:
        flaws = [*(validation.check_action(seen, a) for a in actions), validation.check_batch(seen, actions)]
        if flaw := next(filter(None, flaws), None):
            raise TabhandError("bad_request", f"Nothing was done, because {flaw}.")
        self._seen, self._actions, self._agent = seen, actions, agent

    @property
    def goal(self) -> str:
        """It names the address, without which none is opened, and the row, which a huge page then keeps."""
        first = self._actions[0]
        element = self._seen.element(first.index)
        row = self._seen.row_of(element) if element else None
        about = f"{element.name} {row.text if row else ''}"[:_WORDS].strip() if element else first.value or ""
        return f"{self._agent} asks for: {first.operation.replace('_', ' ')} {about}".strip()

    def choose(self, situation: Situation) -> Decision:
        if situation.history:
            return ClaimDone()
        if situation.vetoed:
            return GiveUp("Nothing was done, because the page is already as asked.")
        moves = []
        for action in self._actions:
            named = {
                name: index for name in ("index", "to_index") if (index := getattr(action, name)) is not None
            }
            found = {name: self._find(situation.page, index) for name, index in named.items()}
            now = action.model_copy(update=found)
            if None in found.values() or validation.check_action(situation.page, now):
                return GiveUp(
                    "Nothing was done: that element has changed or gone. Choose from the new table."
                )
            moves.append(Move(now))
        return Proceed(moves, self._agent)

    def verdict(self, situation: Situation) -> Verdict:
        history = situation.history
        if failed := next((t for t in history if t.effect.outcome != "done" or t.effect.rejected), None):
            return Verdict(
                "blocked", f"{summary(failed.action, failed.element)}, but: {failed.effect.detail}"
            )
        said = "; ".join(summary(taken.action, taken.element) for taken in history)
        if len(history) < len(self._actions):
            return Verdict("blocked", f"{said}. Then the page changed, and the rest was not done.")
        if any(taken.effect.changed for taken in history):
            return Verdict("done", f"{said}, and the page changed.")
        return Verdict("unverified", f"{said}, but the page did not react.")

    def objection(self, situation: Situation, action: Action) -> str | None:
        return None

    def _find(self, page: Page, index: int) -> int | None:
        """The same node, still reading the same: a list may reuse its nodes for other records."""

        def identity(page: Page, element: Element) -> tuple[str, ...]:
            row = page.row_of(element)
            return element.node, element.role, element.name, element.href, row.text if row else ""

        was = self._seen.element(index)
        return next(
            (e.index for e in page.elements if was and identity(page, e) == identity(self._seen, was)), None
        )
