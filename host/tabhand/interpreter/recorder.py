"""Keeps the walker's moves and the loop's steps in the order that they were made."""

from dataclasses import dataclass, field

from tabhand.agent.interfaces import Listener
from tabhand.protocol.runs import Step


@dataclass
class Recorder:
    listener: Listener
    steps: list[Step] = field(default_factory=list)

    def step(self, step: Step) -> None:
        self.steps.append(step)
        self.listener.step(step)

    def notice(self, text: str) -> None:
        self.listener.notice(text)
