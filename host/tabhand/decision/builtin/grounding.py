"""Chooses among a goal's likely readings by the names on the page.

The page may only settle where a name starts and ends. It never adds a step or lifts a prohibition.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from tabhand.decision.builtin.controls import View
from tabhand.decision.builtin.plan import Plan, plan_of
from tabhand.decision.builtin.tasks import VALUE_ACTS, Task
from tabhand.intent.tree import parts
from tabhand.language.parser import Parse
from tabhand.text.lexicon import FILLERS
from tabhand.text.words import content, coverage, same

_MOST_DOUBT = 4.5
_PER_WORD = 1.1
# Of two readings that are all but equally likely, the one that needs no question goes first.
_PER_QUESTION = 0.5
# Within a family, the page decides anyway whether a click opens, presses or switches.
_FAMILIES = {"open": "do", "filter": "do", "on": "set"}


@dataclass(frozen=True)
class Candidate:
    plan: Plan
    doubt: float


def _essence(tasks: Sequence[Task]) -> tuple[object, ...]:
    return tuple((t.act, t.target, t.value, t.record, t.kind, t.ordinal, t.place) for t in tasks)


def _adds_nothing(plan: Plan, best: Plan) -> bool:
    ours, theirs = ([_FAMILIES.get(task.act, task.act) for task in each.tasks] for each in (plan, best))
    quotes = {task.value for task in best.tasks if task.literal_value}
    keeps_values = len({t.value for t in plan.tasks if t.value}) >= len(
        {t.value for t in best.tasks if t.value}
    )
    return (
        ours == theirs
        and plan.forbidden == best.forbidden
        and keeps_values
        and quotes <= {task.value for task in plan.tasks}
    )


def candidates(best: Plan, rivals: Iterable[tuple[Plan, float]]) -> list[Candidate]:
    """The best reading's plan, then the others that differ from it only in their words."""
    found = {_essence(best.tasks): Candidate(best, 0)}
    for plan, doubt in rivals:
        if doubt < _MOST_DOUBT and _adds_nothing(plan, best):
            # It is chosen only where the page bears it out, which makes up for its doubt.
            found.setdefault(_essence(plan.tasks), Candidate(replace(plan, chance=best.chance), doubt))
    return list(found.values())


def plans_of(parse: Parse) -> list[Candidate]:
    """For a caller that has a goal's text and no interpreter, such as the HTTP server."""
    best, *rivals = ((plan_of(parts(r.goal.root), r.goal.forbidden), r.doubt) for r in parse.readings)
    return candidates(best[0], rivals)


def fittest(among: Sequence[Candidate], current: Plan, done: int, view: View) -> Plan:
    """Of the plans that agree on the tasks done so far."""
    rivals = [c for c in among if _essence(c.plan.tasks[:done]) == _essence(current.tasks[:done])]
    if len(rivals) < 2:
        return current
    worth = {
        task: _PER_WORD * fit_of(task, view) - _PER_QUESTION * (task.act in VALUE_ACTS and not task.value)
        for task in {t for c in rivals for t in c.plan.tasks[done:]}
    }
    return max(rivals, key=lambda c: sum(worth[t] for t in c.plan.tasks[done:]) - c.doubt).plan


def fit_of(task: Task, view: View) -> float:
    """How many of the task's words the page bears out, each in the role that the reading gives it."""
    if task.implied:
        return 0

    def size(text: str) -> int:
        return min(sum(word not in FILLERS for word in content(text)), 4)

    controls, fit = view.controls, 0.0
    if task.record:
        names = (*(row.text for row in view.page.rows), *view.page.headings[:2])
        links = (control.label for control in controls if control.element.href)
        if any(coverage(task.record, name) == 1 for name in (*names, *links)):
            fit += size(task.record)
    holders = [c for c in controls if not c.is_pressable and c.option is None]
    labels = [c.label for c in holders] if task.act in VALUE_ACTS else [c.label for c in controls]
    if task.target and any(content(task.target) == content(label) for label in labels):
        fit += size(task.target)
    elif task.target and any(coverage(task.target, label) == 1 and len(label) < 50 for label in labels):
        fit += 0.5 * size(task.target)
    if task.value and any(same(task.value, c.label) for c in controls if c.option is not None or c.is_toggle):
        fit += size(task.value)
    if task.place and any(same(task.place, c.label) for c in controls if c.is_pressable):
        fit += size(task.place)
    if task.kind and coverage(task.kind, view.heading) == 1:
        fit += 0.7
    return fit
