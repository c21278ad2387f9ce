"""Chooses the field, option or switch that a value belongs in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit import entries
from tabhand.decision.builtin.pursuit.things import is_search_box, lineup
from tabhand.decision.builtin.pursuit.trail import Trail, certainty
from tabhand.decision.builtin.scorer import Ranking
from tabhand.goals import lexicon
from tabhand.goals.tasks import TOGGLE_ACTS, VALUE_ACTS, Task
from tabhand.goals.values import shape_of
from tabhand.goals.words import coverage, fold, same
from tabhand.protocol.actions import Action


@dataclass(frozen=True)
class Fill:
    task: Task
    control: Control
    action: Action | None
    """None if the control holds the value already."""
    ranking: Ranking[Control] | None = None
    """None for a rule."""
    doubt: float = 1
    surname: Action | None = None
    """Where a person's name goes into two fields, the second half."""

    @property
    def chance(self) -> float:
        return self.doubt * (certainty(self.ranking) if self.ranking else 1)


def choose(
    trail: Trail, task: Task, scope: Sequence[Control] | None = None, used: Sequence[Fill] = ()
) -> Fill | None:
    view = trail.view
    if fold(task.value) in lexicon.SELF and not task.literal_value:
        task = replace(task, value=entries.own_name(view) or task.value)
    task = replace(task, record="")
    spent = {**trail.filled, **{fill.control.element.node: fill.task for fill in used}}
    among = [
        control
        for control in eligibility.serving(task, view)
        if (scope is None or control in scope)
        and trail.form in (None, control.element.form)
        and not (task.act == "post" and control.element.value and not trail.situation.history)
        and (not control.selects_row or task.act in ("check", "uncheck", "fill"))
        and (control.element.node not in spent or _takes_several(control, task, spent[control.element.node]))
        and (not is_search_box(control) or _may_search(task, control))
    ]
    among = trail.allowed(among)
    if (
        task.position
        and (boxes := lineup(task, view, trail.reader.meaning))
        and abs(task.position) <= len(boxes)
    ):
        nth = boxes[task.position - (task.position > 0)]
        control = (
            nth.box if task.act in TOGGLE_ACTS else next((c for c in nth.controls if c.is_field), nth.box)
        )
        if control:
            return Fill(task, control, entries.entry(task, control, view))
    if len(exact := [control for control in among if _is_exact(task, control)]) == 1:
        return Fill(task, exact[0], entries.entry(task, exact[0], view))
    if task.act == "append" and not task.target:
        among = [c for c in among if c.element.value] or among
    ranking, doubt = trail.reader.control(task, view, among), 1.0
    if ranking.best is None and (fallback := _obvious_fields(trail, task, among)):
        ranking, doubt = trail.reader.control(task, view, fallback).without_none(), 0.6
    if (best := ranking.best) is None:
        return None
    if halves := entries.name_in_two(task, best, among):
        return Fill(task, best, halves[0], doubt=0.8, surname=halves[1])
    if best.twins and best.row:
        best = max(
            (best, *best.twins), key=lambda twin: coverage(trail.subject, twin.row.text if twin.row else "")
        )
    return Fill(task, best, entries.entry(task, best, view), ranking, doubt)


def _is_exact(task: Task, control: Control) -> bool:
    if task.act in TOGGLE_ACTS:
        return control.is_toggle and same(task.target or task.kind, control.label)
    if control.is_pressable:
        return task.act == "fill" and not task.target and not task.widget and task.value == control.label
    if control.is_field:
        return same(task.target, control.label) and not task.implied
    is_choice = control.option is not None or control.is_toggle
    return (
        is_choice
        and same(task.value, control.label)
        and (not task.target or same(task.target, control.owner))
    )


def _takes_several(control: Control, task: Task, earlier: Task) -> bool:
    again = task.text == earlier.text and not task.implied
    return control.element.multiple or (again and (not control.is_field or bool(task.listed and task.target)))


def _may_search(task: Task, control: Control) -> bool:
    """A value for a record doesn't belong in the site's search box."""
    return (task.act in ("fill", "filter") and not task.implied) or coverage(
        task.target, control.label + " " + control.hint
    ) > 0


def _obvious_fields(trail: Trail, task: Task, among: Sequence[Control]) -> list[Control]:
    """Where a value must go although no label says so."""
    if task.act not in VALUE_ACTS:
        return []
    fields = [c for c in among if c.is_field and c.element.state == "ready" and not c.element.secret]
    if roles := lexicon.roles_of(fold(task.widget)):
        fields = [c for c in fields if c.element.role in roles] or fields
    fields = [c for c in fields if not is_search_box(c)] or (
        fields if task.act == "fill" and not task.target else []
    )
    long = [c for c in fields if c.element.input_type in ("textarea", "rich", "code")]
    empty = [c for c in fields if not c.element.value]
    underway = bool(trail.unsaved or trail.done)
    if task.act == "set" and trail.subject and trail.situation.history:
        # On a record's form, the new value replaces its name, or the one value of the same shape.
        shape = shape_of(task.value)
        alike = [c for c in fields if c.element.value and shape_of(c.element.value) == shape]
        if shape == "text":
            alike = [
                c
                for c in alike
                if fuzz.ratio(task.value, c.element.value or "") > 60
                and same(trail.subject, c.element.value or "")
            ]
        if len(alike) == 1 and (shape == "text" or not task.target):
            return alike
    if task.implied:
        return [c for c in empty if c not in long][:1] or empty[:1]
    if task.act in ("post", "append"):
        addressed = [c for c in empty if c not in long] if task.target == "to" else []
        return addressed[:1] or (long if len(long) == 1 else [])
    if (not task.target or fold(task.target) in lexicon.EVERY) and (task.act == "fill" or underway):
        return long if len(long) == 1 and underway else empty[:1] or fields[:1]
    # A label that is on the page and means something else is a reason to look elsewhere.
    unnamed = [c for c in fields if not c.element.name]
    if task.act == "fill" and len(fields) == 1 and (unnamed or underway or task.widget):
        return fields
    return unnamed if len(unnamed) == 1 and (underway or task.act == "fill") else []
