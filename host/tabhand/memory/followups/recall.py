"""Which earlier run "the same as yesterday" means."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta

from tabhand.decision.builtin.model import Reader
from tabhand.intent.tree import Repeat
from tabhand.language.revision import UnclearError, revalued, rewritten
from tabhand.page.dates import as_date
from tabhand.protocol.history import PastRun
from tabhand.text.words import coverage, fold

_CANDIDATES = 12


@dataclass(frozen=True)
class Recalled:
    run: PastRun
    fit: float
    goal: str = ""
    values: Mapping[str, str] | None = None
    """Instead of a goal, for a routine."""
    is_from_then: bool = True
    """False if nothing that fits was run on the day that was named."""


def days_of(when: str, today: date) -> tuple[date, date] | None:
    """The first and last day that the words cover. None for "last time" and the like."""
    said = fold(when)
    ago = None
    if re.search(r"before yesterday|vorgestern|anteayer|avant-hier|前天", said):
        ago = 2
    elif re.search(r"yesterday|gestern|ayer|hier|昨天", said):
        ago = 1
    elif re.search(r"today|morning|heute|hoy|matin|今天", said):
        ago = 0
    elif count := re.match(r"(\d{1,4}) days", said):
        ago = int(count[1])
    elif coming := as_date(re.sub(r"^(on|last|am|letzten|el) |^上| (pasado|dernier)$", "", said), today):
        ago = 7 - (date.fromisoformat(coming) - today).days or 7
    elif re.search(r"week|woche|semana|semaine|上周", said):
        monday = today - timedelta(today.weekday() + 7)
        return monday, monday + timedelta(6)
    elif "month" in said:
        last = today.replace(day=1) - timedelta(1)
        return last.replace(day=1), last
    return None if ago is None else (today - timedelta(ago), today - timedelta(ago))


def revised(run: PastRun, changes: str, reader: Reader) -> Recalled:
    """Raises UnclearError if the changes do not fit the run."""
    if run.routine:
        values, fit = revalued(run.values, changes, reader)
        return Recalled(run, fit, values=values)
    goal, fit = rewritten(run.meant, run.fills, changes, reader)
    return Recalled(run, fit, goal)


def recall(repeat: Repeat, runs: Iterable[PastRun], today: date, reader: Reader) -> Recalled | None:
    """Of these runs, the latest that the changes fit. Raises UnclearError if they fit none."""
    worked = [run for run in runs if (run.meant or run.routine) and run.status in ("done", "unverified")]
    if repeat.topic:
        worked = [r for r in worked if coverage(repeat.topic, f"{r.meant} {r.routine} {r.title}") >= 0.5]
    days = days_of(repeat.when, today)
    then = [run for run in worked if days is None or days[0] <= date.fromtimestamp(run.at) <= days[1]]
    # A day that has runs is never passed over: the changes must fit one of them.
    latest = {run.meant or run.routine: run for run in sorted(then or worked, key=lambda run: run.at)}
    # Of a whole day's runs, a chore is meant before a mere visit.
    ranked = sorted(latest.values(), key=lambda run: (not (days and run.fills), -run.at))
    options, complaints = [], []
    for run in ranked[:_CANDIDATES]:
        try:
            options.append(replace(revised(run, repeat.changes, reader), is_from_then=bool(then)))
        except UnclearError as complaint:
            complaints.append(complaint)
    if complaints and not options:
        raise complaints[0]
    return max(options, key=lambda option: int(option.fit), default=None)
