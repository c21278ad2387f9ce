"""A routine once for each row of a file: what is left to do, what the card covers, and each row's outcome."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from tabhand.agent.interfaces import Taken
from tabhand.agent.narration import quoted
from tabhand.protocol.base import TabhandError
from tabhand.protocol.bulk import PlannedStep
from tabhand.protocol.routines import RowResult, RowState
from tabhand.protocol.runs import RunResult, Status
from tabhand.routines import actions, templates
from tabhand.routines.journal import Journal, digests
from tabhand.routines.model import Routine, Step
from tabhand.routines.sheets import read_sheet

_MAX_REASON = 200
_OPERATIONS = {"tick": "click", "untick": "click", "drop": "select"}
_COVERED = ("click", "double_click", "type", "select", "press")
_EARLIER: dict[RowState, str] = {
    "done": "It was done in an earlier run.",
    "unverified": "It ran earlier, without proof.",
    "unknown": "An earlier run may have saved it, or part of it: check the site.",
}


@dataclass
class Item:
    digest: str
    values: dict[str, str]
    result: RowResult

    def end(self, state: RowState, reason: str) -> None:
        self.result = self.result.model_copy(update={"state": state, "reason": reason[:_MAX_REASON]})


@dataclass(frozen=True)
class Batch:
    items: list[Item]
    notices: list[str]

    @property
    def to_do(self) -> list[Item]:
        return [item for item in self.items if item.result.state == "pending"]


def prepare(
    routine: Routine,
    data: bytes,
    given: Mapping[str, str],
    journal: Journal,
    redo: Sequence[int] | Literal["all"] = (),
) -> Batch:
    """Checks every row before any is run."""
    routine.values(given)
    fixed = {routine.parameter(label) or label: value for label, value in given.items()}
    sheet = read_sheet(data, routine.parameters)
    if both := next((name for name in fixed if name in sheet.columns), None):
        raise TabhandError("bad_request", f"{quoted(both)} is both set and a column of the file.")
    if redo != "all" and (stray := set(redo) - {row.line for row in sheet.rows}):
        raise TabhandError("bad_request", f"No row of the file starts on line {min(stray)}.")
    items = []
    for row, digest in zip(sheet.rows, digests(row.values | fixed for row in sheet.rows), strict=True):
        values = routine.values(row.values | fixed)
        if missing := next((name for name in routine.parameters if name not in values), None):
            raise TabhandError("bad_request", f"{quoted(missing)} has no column in the file, and no default.")
        try:
            carried(routine, values)
        except actions.Unusable as problem:
            raise TabhandError("bad_request", f"The CSV file, line {row.line}: {problem}") from None
        state = "pending" if redo == "all" or row.line in redo else journal.state(digest)
        label = quoted(next(value for value in row.values.values() if value), 40)[1:-1]
        result = RowResult(line=row.line, label=label, state="pending")
        if state in _EARLIER:
            result = RowResult(line=row.line, label=label, state=state, reason=_EARLIER[state], earlier=True)
        items.append(Item(digest, values, result))
    defaults = [n for n in routine.parameters if n not in (*sheet.columns, *fixed) and not routine.leader(n)]
    kept = ", ".join(f"{name} = {quoted(routine.parameters[name] or '', 30)}" for name in defaults)
    return Batch(items, sheet.notices + ([f"With no column, these stay as saved: {kept}."] if kept else []))


def _varies(template: str) -> bool:
    return bool(templates.fields_in(template))


def planned_steps(routine: Routine, renamed: Mapping[int, str]) -> list[PlannedStep]:
    def plan(number: int, step: Step) -> PlannedStep:
        target, bound = step.target, step.bound({})
        name: str | None = renamed.get(number, bound.target.name if bound.target else "")
        if target and (_varies(target.name) or (target.row and not target.name)):
            name = None
        has_value = step.verb in ("type", "select", "drop", "press") and not _varies(step.value)
        return PlannedStep.model_validate(
            {"operation": _OPERATIONS.get(step.verb, step.verb), "name": name, "enter": step.enter}
            | {"value": actions.typed_value(bound) if has_value else None}
        )

    covered = ((n, s) for n, s in enumerate(routine.steps) if _OPERATIONS.get(s.verb, s.verb) in _COVERED)
    return [plan(number, step) for number, step in covered]


def carried(routine: Routine, values: Mapping[str, str]) -> list[str]:
    """The row's values as the steps will carry them, for the card to show and the extension to hold us to."""
    texts = []
    for step in routine.steps:
        bound = step.bound(values)
        if step.target and bound.target:
            texts += [bound.target.row] if step.target.row else []
            texts += [bound.target.name] if _varies(step.target.name) else []
        if step.verb == "tick" and step.value and bound.target:
            texts.append(f"{bound.target.name}: {'yes' if actions.wanted_state(bound) else 'no'}")
        elif step.verb in ("type", "select", "drop", "press", "open"):
            texts += [actions.typed_value(bound)] * _varies(step.value)
    return list(dict.fromkeys(texts))


def state_after(
    routine: Routine, result: RunResult, taken: Sequence[Taken], was_refused: bool, was_armed: bool
) -> RowState:
    """`was_armed`: a step that may save was proposed, and no answer said that it was not taken."""
    if result.status in ("done", "unverified"):
        return "done" if result.status == "done" else "unverified"
    saves_show = any(step.saves for step in routine.steps)
    sent = [step for step in taken if _may_have_sent(step, saves_show)]
    # A form that came back with an error saved nothing. A server's own failure may have.
    if was_refused and sent and sent[-1] is taken[-1] and _is_turned_down(sent[-1]):
        sent.pop()
    if sent or was_armed:
        return "unknown"
    return "failed" if result.status in ("blocked", "limit") else "pending"


def _is_turned_down(taken: Taken) -> bool:
    return not taken.effect.rejected or re.search(r"status 4(?!08)\d\d", taken.effect.detail) is not None


def _may_have_sent(taken: Taken, saves_show: bool) -> bool:
    """On some sites a save is no request that the extension can see, and then any command may be one."""
    effect, element = taken.effect, taken.element
    if element and element.role == "searchbox":
        return False
    is_command = element is not None and not element.href and element.checked is None
    is_press = taken.action.enter or (taken.action.operation in ("click", "press") and is_command)
    if effect.wrote or effect.rejected or effect.outcome == "unknown":
        return True
    may_be_silent = not saves_show or bool(element and element.submits)
    return may_be_silent and taken.consequential and is_press and effect.outcome == "done"


def summary(items: Sequence[Item], cut_short: RunResult | None) -> tuple[Status, str]:
    rows = [item.result for item in items]
    counts = Counter(row.state for row in rows)
    earlier = sum(row.earlier and row.state != "unknown" for row in rows)
    ran = counts["done"] + counts["unverified"]
    parts = [f"{ran} of {len(rows)} row{'s' * (len(rows) != 1)} done"]
    parts[0] += f" ({earlier} in an earlier run)" if earlier else ""
    if counts["unverified"]:
        parts.append(f"{counts['unverified']} of them without proof")
    for state, words in (("failed", "failed"), ("unknown", "of unknown outcome")):
        if lines := [str(row.line) for row in rows if row.state == state]:
            shown = ", ".join(lines[:8]) + ", …" * (len(lines) > 8)
            parts.append(f"{len(lines)} {words} (line{'s' * (len(lines) > 1)} {shown})")
    if counts["pending"]:
        parts.append(f"{counts['pending']} not run")
    reason = f"{', '.join(parts)}."
    if counts["failed"] or counts["pending"]:
        reason += " Run it again to go on: no row is done twice."
    if counts["unknown"]:
        reason += " Check a row of unknown outcome on the site: it is not run again unless you ask."
    if cut_short:
        return cut_short.status, f"{cut_short.reason} {reason}"
    if counts["failed"] or counts["unknown"]:
        return "blocked" if counts["failed"] else "needs_user", reason
    return "unverified" if counts["unverified"] else "done", reason
