"""A routine once for each row of a file: what is left to do, what the card covers, and each row's outcome."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from tabhand.agent.interfaces import Taken
from tabhand.agent.narration import quoted
from tabhand.execute.verifier import Finding
from tabhand.protocol.base import TabhandError
from tabhand.protocol.bulk import PlannedStep
from tabhand.protocol.routines import RowResult, RowState
from tabhand.protocol.runs import RunResult, Status
from tabhand.routines import actions, cells, repeats, templates
from tabhand.routines.journal import Entry, Journal
from tabhand.routines.model import VERB_OPERATIONS, VERB_SPECS, Routine, Step
from tabhand.routines.parsing import truth
from tabhand.routines.sheets import Sheet, SheetRow, named_lines, read_sheet, refusal

_MAX_REASON = 200
_COVERED = [verb for verb, spec in VERB_SPECS.items() if spec.batch_card]
OUTCOMES: dict[RowState, str] = {
    "done": "done",
    "failed": "refused",
    "unverified": "unknown",
    "unknown": "unknown",
    "pending": "pending",
}
_EARLIER: dict[RowState, str] = {
    "done": "It was done in an earlier run.",
    "unverified": "It ran earlier, without proof.",
    "unknown": "An earlier run may have saved it, or part of it: check the site.",
}


@dataclass(frozen=True)
class Request:
    data: bytes
    given: Mapping[str, str] = field(default_factory=dict)
    """Values for every row, by label."""
    redo: Collection[int] | Literal["all"] = ()
    only: Collection[int] = ()
    sheet: str = ""
    answers: Mapping[str, str] = field(default_factory=dict)
    """What the user chose for the fields that have no column."""


@dataclass
class Item:
    entry: Entry
    values: dict[str, str]
    result: RowResult
    is_doubtful: bool = False
    """Another file had the same row, and the user has yet to say whether this is a repeat."""

    @property
    def digest(self) -> str:
        return self.entry.id

    def end(self, state: RowState, reason: str) -> None:
        self.result = self.result.model_copy(update={"state": state, "reason": reason[:_MAX_REASON]})

    def settle(self, is_repeat: bool) -> None:
        self.is_doubtful = False
        if is_repeat:
            self.result = _as_earlier(self.result, self.entry.state)
        else:
            self.entry = replace(self.entry, state="pending")
            self.end("pending", "")


@dataclass(frozen=True)
class Batch:
    items: list[Item]
    """The rows that were asked for."""
    others: list[Item]
    notices: list[str]
    open_fields: list[str]
    """They have no column, and the user has yet to say what they get."""

    @property
    def to_do(self) -> list[Item]:
        return [item for item in self.items if item.result.state == "pending"]

    @property
    def outlook(self) -> list[str]:
        """The notices, and what a run would ask."""
        notices = list(self.notices)
        if self.open_fields:
            notices.append(
                f"A card will ask about what has no column: {', '.join(map(quoted, self.open_fields))}."
            )
        if lines := [item.result.line for item in self.items if item.is_doubtful]:
            notices.append(f"A card will ask about what may be a repeat: {named_lines(lines)}.")
        return notices

    @property
    def entries(self) -> list[Entry]:
        return [item.entry for item in (*self.others, *self.items) if not item.is_doubtful]


def prepare(routine: Routine, request: Request, journal: Journal) -> Batch:
    """Checks every row before any is run."""
    routine.values(request.given)
    fixed = {routine.parameter(label) or label: value for label, value in request.given.items()}
    named = {*request.only, *(() if request.redo == "all" else request.redo)}
    sheet = read_sheet(request.data, routine.parameters, request.sheet, keep=named)
    if both := next((name for name in fixed if name in sheet.columns), None):
        raise TabhandError("bad_request", f"{quoted(both)} is both set and a column of the file.")
    if stray := named - {row.line for row in sheet.rows}:
        raise TabhandError("bad_request", f"No row of the file starts on line {min(stray)}.")
    conventions = {name: _convention(sheet, name) for name in sheet.columns}
    rows = [values | fixed for values in _typed(routine, sheet, conventions)]
    spelled = [row.values | fixed for row in sheet.rows]
    kinds = _kinds(routine)
    keys = [
        repeats.keys_of(
            text, [_meant(values, kinds), _meant({**request.answers, **values}, kinds)], conventions
        )
        for text, values in zip(spelled, rows, strict=True)
    ]
    closed = {*sheet.columns, *fixed, *request.answers}
    open_fields = [name for name in routine.parameters if name not in closed and not routine.leader(name)]
    unset = dict.fromkeys(open_fields, "")
    items: list[Item] = []
    others: list[Item] = []
    for row, values, trace in zip(sheet.rows, rows, repeats.trace(spelled, keys, journal), strict=True):
        label = quoted(next(value for value in row.values.values() if value), 40)[1:-1]
        result = RowResult(line=row.line, label=label, state="pending")
        item = Item(
            trace.entry, routine.values({**unset, **request.answers, **values}), result, trace.is_doubtful
        )
        if flaw := _flaw(row):
            item.is_doubtful = False
            item.entry = trace.entry if trace.entry.may_be_stored else replace(trace.entry, state="failed")
            item.end("failed", flaw)
        elif request.redo == "all" or row.line in request.redo:
            item.is_doubtful = False
        elif trace.is_doubtful:
            item.end("pending", "It may be a repeat of a row that was run from another file.")
        elif trace.entry.may_be_stored:
            item.result = _as_earlier(result, trace.entry.state)
        try:
            if not flaw:
                carried(routine, item.values)
        except cells.Unusable as problem:
            raise refusal(sheet.what, row.line, str(problem)) from None
        (others if request.only and row.line not in request.only else items).append(item)
    return Batch(items, others, list(sheet.notices), open_fields)


def _as_earlier(result: RowResult, state: RowState) -> RowResult:
    return result.model_copy(update={"state": state, "reason": _EARLIER[state], "earlier": True})


def _flaw(row: SheetRow) -> str | None:
    found = ((name, cells.flaw(text)) for name, text in row.values.items())
    return next((f"{quoted(name, 30)} holds {flaw}: mend the file." for name, flaw in found if flaw), None)


def _convention(sheet: Sheet, column: str) -> cells.Convention:
    return cells.convention_of(row.values[column] for row in sheet.rows)


def _kinds(routine: Routine) -> dict[str, str]:
    """The fields that are not plain text. One that serves as two kinds is left to each of its steps."""
    kinds: dict[str, set[str]] = {}
    for step in routine.steps:
        is_number = step.target is not None and step.target.kind == "number"
        kind = "box" if step.verb == "tick" else "number" if is_number else step.kind
        for name in templates.fields_in(step.value):
            kinds.setdefault(name, set()).add(kind if step.value == f"{{{name}}}" else "text")
    return {name: found.pop() for name, found in kinds.items() if len(found) == 1 and "text" not in found}


def _typed(
    routine: Routine, sheet: Sheet, conventions: Mapping[str, cells.Convention]
) -> list[dict[str, str]]:
    """Each row, with its numbers, dates and times read by their column and written in one way."""
    rows = [{name: cells.tidy(text) for name, text in row.values.items()} for row in sheet.rows]
    for name, kind in _kinds(routine).items():
        if name not in sheet.columns:
            continue
        convention = conventions[name].otherwise(sheet.convention)
        column = [values[name] for values in rows]
        if kind == "number":
            numbers = cells.numbers_of(column, convention.decimal_comma, sheet.has_commas)
        for at, (row, text) in enumerate(zip(sheet.rows, column, strict=True)):
            try:
                if not text or _flaw(row):
                    continue
                if kind == "number":
                    if isinstance(number := numbers[at], cells.Unusable):
                        raise number
                    rows[at][name] = cells.read_number(number)
                elif kind != "box":
                    rows[at][name] = (
                        cells.read_time(text)
                        if kind == "time"
                        else cells.read_date(text, convention.day_first)
                    )
            except cells.Unusable as problem:
                raise refusal(sheet.what, row.line, str(problem)) from None
    return rows


def _meant(values: Mapping[str, str], kinds: Mapping[str, str]) -> dict[str, str]:
    """For telling rows apart. A box that is not ticked is the same as an empty cell."""
    meant = dict(values)
    for name, text in values.items():
        if kinds.get(name) == "number":
            meant[name] = cells.Figure(text)
        elif kinds.get(name) == "box":
            meant[name] = "true" if truth(text) else ""
    return meant


def _varies(template: str) -> bool:
    return bool(templates.fields_in(template))


def planned_steps(routine: Routine, renamed: Mapping[int, str]) -> list[PlannedStep]:
    def plan(number: int, step: Step) -> PlannedStep:
        target, bound = step.target, step.bound({})
        name: str | None = renamed.get(number, bound.target.name if bound.target else "")
        if target and (_varies(target.name) or (target.row and not target.name)):
            name = None
        has_value = VERB_SPECS[step.verb].needs == "value" and not _varies(step.value)
        return PlannedStep.model_validate(
            {"operation": VERB_OPERATIONS[step.verb], "name": name, "enter": step.enter}
            | {"value": actions.typed_value(bound) if has_value else None}
        )

    covered = ((n, s) for n, s in enumerate(routine.steps) if s.verb in _COVERED)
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
    routine: Routine, result: RunResult, taken: Sequence[Taken], findings: Sequence[Finding], was_armed: bool
) -> RowState:
    """`was_armed`: a step that may save was proposed, and no answer said that it was not taken."""
    if result.status in ("done", "unverified"):
        return "done" if result.status == "done" else "unverified"
    saves_show = any(step.saves for step in routine.steps)
    is_refused = bool(findings) and all(finding.state == "refused" for finding in findings)
    if was_armed or (not is_refused and any(_may_have_sent(step, saves_show) for step in taken)):
        return "unknown"
    return "failed" if result.status in ("blocked", "limit") else "pending"


def _may_have_sent(taken: Taken, saves_show: bool) -> bool:
    """On some sites a save is no request that the extension can see, and then any command may be one."""
    effect, element = taken.effect, taken.element
    if element and element.role == "searchbox":
        return False
    is_command = element is not None and not element.href and element.checked is None
    is_press = taken.action.enter or (taken.action.operation in ("click", "press") and is_command)
    if taken.writes or effect.wrote or effect.rejected or effect.outcome == "unknown":
        return True
    may_be_silent = not saves_show or bool(element and element.submits)
    return may_be_silent and taken.consequential and is_press and effect.outcome == "done"


def summary(items: Sequence[Item], cut_short: RunResult | None) -> tuple[Status, str]:
    """Only a row that was proved counts as done."""
    rows = [item.result for item in items]
    counts = Counter(row.state for row in rows)
    earlier = sum(row.earlier and row.state == "done" for row in rows)
    parts = [f"{counts['done']} of {len(rows)} row{'s' * (len(rows) != 1)} done"]
    parts[0] += f" ({earlier} in an earlier run)" if earlier else ""
    for state, words in (
        ("unverified", "run without proof"),
        ("failed", "refused"),
        ("unknown", "of unknown outcome"),
        ("pending", "not run"),
    ):
        if lines := [row.line for row in rows if row.state == state]:
            parts.append(f"{len(lines)} {words} ({named_lines(lines)})")
    reason = f"{', '.join(parts)}."
    if refused := next((row for row in rows if row.state == "failed"), None):
        reason += f" Line {refused.line}: {refused.reason}"
    if counts["failed"] or counts["pending"]:
        reason += " Run it again to go on: no row is done twice."
    if counts["unknown"]:
        reason += " Check a row of unknown outcome on the site: it is not run again unless you ask."
    if cut_short:
        return cut_short.status, f"{cut_short.reason} {reason}"
    if counts["failed"] or counts["unknown"]:
        return "blocked" if counts["failed"] else "needs_user", reason
    return "unverified" if counts["unverified"] else "done", reason
