"""Whether a goal names a label. Strictly: text in a picture has no role to show that it is a control."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from tabhand.agent.interfaces import Taken
from tabhand.agent.narration import label_of
from tabhand.decision.builtin.tasks import Task
from tabhand.models.meaning import Meaning
from tabhand.protocol.pixels import is_painted
from tabhand.protocol.table import Page
from tabhand.text.words import content, fold, same, words

_CLICKING_ACTS = ("open", "do", "double", "submit", "create")
_SYNONYM = 0.85
_SHORT_LABEL = 3
# The commonest misreadings in sans-serif type.
_LOOKALIKES = str.maketrans("l|", "ii")


def _is_misread(name: str, label: str) -> bool:
    one, other = ("".join(words(text.translate(_LOOKALIKES))) for text in (fold(name), fold(label)))
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    return bool(one) and Levenshtein.distance(one, other) <= len(one) // 10


def _as_click(task: Task) -> Task | None:
    """In a picture, choosing an option is a click on its name."""
    if task.act in _CLICKING_ACTS:
        return task
    if task.act in ("fill", "set", "check") and task.manner.chooses:
        return replace(task, act="do", target=task.value or task.target or task.record, value="", record="")
    return None


@dataclass(frozen=True)
class Naming:
    goal: str
    tasks: Sequence[Task]
    meaning: Meaning

    @cached_property
    def clicks(self) -> list[Task]:
        return [click for task in self.tasks if not task.implied and (click := _as_click(task))]

    @property
    def only_clicks(self) -> bool:
        return len(self.clicks) == sum(not task.implied for task in self.tasks)

    def spells(self, task: Task, label: str) -> bool:
        """The label is the task's own words."""
        names = [
            task.text,
            task.target,
            f"{task.target} {task.kind}",
            f"{task.target} {task.record}",
            f"{task.kind} {task.record}",
            "" if task.target else task.record or task.kind,
            f"new {task.kind}" if task.act == "create" else "",
            self.goal if len(self.clicks) == 1 else "",
        ]
        return any(
            same(name, label) or content(name) == content(label) or _is_misread(name, label)
            for name in names
            if words(name)
        )

    def names(self, task: Task, label: str) -> bool:
        if self.spells(task, label):
            return True
        name = task.target or task.gist
        is_short = 0 < len(words(label)) <= _SHORT_LABEL and not re.search(r"\d", name + label)
        return is_short and not task.literal and self.meaning.alike(name, label) > _SYNONYM

    def pending(self, history: Sequence[Taken]) -> list[Task]:
        """The clicks after the last one that a step has answered to."""
        left = self.clicks
        for taken in history:
            met = (n for n, task in enumerate(left) if self.names(task, label_of(taken.element)))
            left = left[next(met, -1) + 1 :]
        return left

    def lacking(self, page: Page, history: Sequence[Taken]) -> list[Task]:
        """The clicks still to come for which no element of the DOM bears the name."""
        labels = {e.name for e in page.elements if e.name and e.operations and not is_painted(e)}
        self.meaning.learn(label for label in labels if len(words(label)) <= _SHORT_LABEL)
        return [task for task in self.pending(history) if not any(self.names(task, x) for x in labels)]
