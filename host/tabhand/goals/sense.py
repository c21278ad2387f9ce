"""Prefers a reading that makes sense as a plan. The tagger judges words, and not what they add up to."""

from collections.abc import Sequence

from tabhand.goals.clauses import Reading
from tabhand.goals.lexicon import FILLERS
from tabhand.goals.plan import Plan, plan_of
from tabhand.goals.tasks import TOGGLE_ACTS, VALUE_ACTS, Task
from tabhand.goals.words import words

_WORTH_A_LOOK = 6


def _flaw(task: Task) -> float:
    if task.implied:
        return 0
    names = task.target or task.record or task.ordinal or task.kind or task.place or task.widget
    lacks_value = task.act in (*VALUE_ACTS, "search") and not task.value
    lacks_name = task.act in ("open", "do", *TOGGLE_ACTS) and not (names or task.every or task.exceptions)
    is_hollow = any(part and set(words(part)) <= FILLERS - {"me"} for part in (task.record, task.kind))
    return 2 * lacks_value + lacks_name + is_hollow


def _flaws(plan: Plan) -> float:
    return sum(map(_flaw, plan.tasks)) if plan.tasks else 3


def by_sense(readings: Sequence[Reading]) -> list[Reading]:
    """The best first. A prohibition in the likeliest reading is never dropped for the sake of sense."""
    first = plan_of(readings[0].clauses)
    weighed = []
    for reading in readings:
        if reading.doubt < _WORTH_A_LOOK and (
            (plan := plan_of(reading.clauses)).forbidden or not first.forbidden
        ):
            weighed.append(Reading(reading.clauses, reading.doubt + _flaws(plan)))
    weighed.sort(key=lambda reading: reading.doubt)
    return [Reading(reading.clauses, reading.doubt - weighed[0].doubt) for reading in weighed]
