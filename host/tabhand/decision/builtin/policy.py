"""The built-in policy."""

from tabhand.agent.interfaces import ClaimDone, Decision, GiveUp, Move, Proceed, Situation
from tabhand.decision.builtin.model import Model
from tabhand.protocol.actions import Action


class BuiltinPolicy:
    def __init__(self, goal: str, model: Model) -> None:
        self._goal, self._model = goal, model

    def choose(self, situation: Situation) -> Decision:
        if situation.history:
            return ClaimDone()
        ready = [e for e in situation.page.elements if e.state == "ready" and "click" in e.operations]
        if not ready:
            return GiveUp("There is nothing to click on this page.")
        scores = self._model.rank(self._goal, [element.name for element in ready])
        best = ready[scores.index(max(scores))]
        return Proceed([Move(Action(operation="click", index=best.index))], "builtin", max(scores) > 0.6)
