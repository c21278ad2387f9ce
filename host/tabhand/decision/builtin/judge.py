"""Holds a run to its goal."""

from tabhand.agent.interfaces import Situation, Verdict
from tabhand.protocol.actions import Action
from tabhand.protocol.table import Element


class GoalJudge:
    def __init__(self, goal: str) -> None:
        self._goal = goal

    def verdict(self, situation: Situation) -> Verdict:
        return Verdict("unverified", "Every step ran, but the page shows no proof.")

    def objection(self, situation: Situation, action: Action) -> str | None:
        return None


def text_for(situation: Situation, element: Element) -> str | None:
    """The text from the goal that belongs in this field."""
    parts = situation.goal.split('"')
    return parts[1] if len(parts) > 2 else None
