"""Gets to the form for a new record."""

import re
from collections.abc import Sequence

from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.commands import arrival
from tabhand.decision.builtin.pursuit.explorer import Explorer, key_of
from tabhand.decision.builtin.pursuit.picking import Pick, pick
from tabhand.decision.builtin.pursuit.records import Locator, open_record
from tabhand.decision.builtin.pursuit.things import is_of_kind, is_search_box, page_kinds
from tabhand.decision.builtin.pursuit.trail import SURE, Lost, Steps, Trail, fail_if_refused
from tabhand.goals.plan import FORM_ACTS
from tabhand.goals.tasks import Task
from tabhand.goals.words import coverage, fold

_NEW = re.compile(r"\b(add|new|create|creating|compose|neue?[rs]?|nuev[oa]|nouve\w+|ajouter)\b|新建|添加")


def _blanks(trail: Trail, form: int | None) -> list[Control]:
    fields = (c for c in trail.view.in_form(form) if c.is_field and c.element.state == "ready")
    return [c for c in fields if not c.element.value and not is_search_box(c)]


def _is_the_form(trail: Trail, task: Task) -> bool:
    view = trail.view
    titles = [view.dialog] if view.dialog else [view.page.title, *view.page.headings[:2]]
    named = [title for title in titles if _NEW.search(fold(title))]
    has_blanks = any(_blanks(trail, form) for form in {c.element.form for c in view.controls})
    return (
        has_blanks and bool(named) and (not task.kind or is_of_kind(task.kind, named, trail.reader.meaning))
    )


def _fits_kind(trail: Trail, task: Task, control: Control) -> bool:
    """A bare "Add" makes whatever its page lists."""
    if not task.kind or _NEW.sub("", fold(control.label)).strip(" +.…"):
        return True
    texts = [control.context, control.hint, control.owner, *page_kinds(trail.view)]
    return is_of_kind(task.kind, texts, trail.reader.meaning)


def _named(task: Task, controls: Sequence[Control]) -> Pick | None:
    """ "Add" and the kind, or "Add" alone beside the kind."""
    named = []
    for control in controls:
        label = fold(control.label)
        rest = _NEW.sub("", label).strip(" +.…") or control.element.description
        if (
            control.is_pressable
            and _NEW.match(label)
            and coverage(task.kind, rest) == coverage(rest, task.kind) == 1
        ):
            named.append(control)
    return Pick(min(named, key=lambda c: (c.element.state != "ready", c.element.submits))) if named else None


def create(trail: Trail, task: Task) -> Steps[None]:
    explorer = Explorer(trail, task.place)
    if task.record:
        locator = Locator(trail, explorer, Task("open", task.text, task.gist, record=task.record))
        yield from open_record(trail, locator, (yield from locator.locate()))
    following = trail.upcoming()
    has_values = following is not None and following.act in FORM_ACTS
    pressed = 0
    while not _is_the_form(trail, task):
        if (yield from explorer.reach_place()):
            continue
        untried = [c for c in trail.view.controls if key_of(c) not in explorer.tried]
        chosen = _named(task, untried) or pick(trail, task, untried)
        if chosen and not _fits_kind(trail, task, chosen.control) and explorer.ways(task).chance > 0.3:
            chosen = None
        if chosen is None:
            if pressed:
                return
            if not (yield from explorer.step(task)):
                raise Lost(explorer.not_found(f"new {task.kind}"))
            continue
        element = chosen.control.element
        if not element.href and has_values and _sends_blanks(trail, chosen.control):
            # The form is on this page, and that control is its button.
            trail.form = element.form
            return trail.prove("the form is open", chosen.chance)
        taken = yield from trail.use(chosen.control, chosen.choices, chosen.chance >= SURE)
        if taken:
            fail_if_refused(taken)
            explorer.tried.add(key_of(chosen.control))
            trail.prove(arrival(trail, taken), chosen.chance)
            pressed += 1
            new = trail.new_controls(taken)
            menu = any(c.is_pressable and coverage(task.kind, c.label) == 1 for c in new)
            if (
                any(c.is_field and not is_search_box(c) for c in new)
                or pressed > 2
                or not (has_values or menu)
            ):
                return


def _sends_blanks(trail: Trail, control: Control) -> bool:
    element = control.element
    if element.form is not None:
        return element.submits and bool(_blanks(trail, element.form))
    return any(0 < element.index - blank.element.index < 4 for blank in _blanks(trail, None))
