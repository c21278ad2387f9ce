"""Which of a page's forms a value belongs to, and the buttons that bring that form up."""

import re
from collections.abc import Sequence

from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit import entries
from tabhand.decision.builtin.pursuit.choosing import Fill, choose
from tabhand.decision.builtin.pursuit.constraints import renames
from tabhand.decision.builtin.pursuit.entities import is_of_kind, page_kinds
from tabhand.decision.builtin.pursuit.episode import Episode
from tabhand.decision.builtin.pursuit.explorer import Explorer
from tabhand.decision.builtin.pursuit.ways import belongs_to, key_of
from tabhand.decision.builtin.tasks import TOGGLE_ACTS, VALUE_ACTS, Task
from tabhand.sitemap.places import SIDES
from tabhand.text.words import content, coverage, fold, same, words

_RELATED, _SYNONYM = 0.35, 0.6
_BEYOND_DOUBT = 0.97
_OPENS_FIELD = re.compile(
    r"(add|assign|change|choose|configure|edit|manage|move|select|set)( to| an?| new)* "
)


def is_about_this_page(episode: Episode, task: Task) -> bool:
    if task.record or task.ordinal or task.place or not task.manner.points:
        return False
    return not task.kind or max(episode.reader.meaning.alike(task.kind, w) for w in ("site", "app")) < 0.6


def just_shown(episode: Episode, task: Task) -> Fill | None:
    """An editor that opened in place comes before a form that was there all along."""
    history = episode.situation.history
    if not history or history[-1].effect.navigated or episode.unsaved:
        return None
    fresh = [control for control in episode.new_controls(history[-1]) if not control.is_pressable]
    if fill := _for_the_dialog(episode, task, fresh):
        return fill
    has_place = any(c.is_field or (c.is_toggle and task.act in TOGGLE_ACTS) for c in fresh)
    fill = choose(episode, task, fresh) if has_place else None
    return fill if fill and (not fill.is_guess or len(fresh) == 1) else None


def _for_the_dialog(episode: Episode, task: Task, fresh: Sequence[Control]) -> Fill | None:
    """A dialog that was opened for a value takes it where the caret is, or in its one unlabelled list."""
    holders = [c for c in fresh if c.option is None and c.element.dialog is not None]
    caret = next((c for c in holders if c.is_field and c.element.focused and not c.element.secret), None)
    if (
        caret
        and task.act == "fill"
        and task.value
        and not (task.target or task.manner.chooses or task.widget)
    ):
        return Fill(task, caret, entries.entry(task, caret, episode.view), doubt=0.8)
    if len(holders) != 1 or not (task.value and holders[0].is_select and task.act in VALUE_ACTS):
        return None
    (holder,), title = holders, holders[0].element.dialog or ""
    is_meant = not task.target or episode.reader.meaning.alike(task.target, title) > _RELATED
    if holder.element.name or not is_meant:
        return None
    return Fill(task, holder, entries.entry(task, holder, episode.view), doubt=0.8)


def field_opener(episode: Episode, explorer: Explorer, task: Task) -> Control | None:
    """A record's page may have a button for each of its properties, such as "Assign owner"."""
    if not (explorer.home and task.value and task.act in VALUE_ACTS) or episode.view.dialog is not None:
        return None
    said = " ".join(filter(None, (task.target, task.kind, task.place, task.gist)))
    for control in episode.allowed([c for c in episode.view.controls if c.is_pressable]):
        element, opens = control.element, _OPENS_FIELD.match(fold(control.label))
        is_own = not (element.href or (control.row and control.row.cells) or element.landmark == "navigation")
        noun = fold(control.label)[opens.end() :] if opens else ""
        if is_own and key_of(control) not in explorer.tried and noun and coverage(noun, said) == 1:
            return control
    return None


def next_part(episode: Episode, task: Task) -> Control | None:
    """The button that leads on, in a form that comes in parts."""
    last = episode.unsaved[-1].element if episode.unsaved else None
    if last is None or last.form is None or task.implied:
        return None
    form = [c for c in episode.view.in_form(last.form) if c.element.state == "ready"]
    buttons = episode.allowed([c for c in form if c.is_pressable and not c.element.href])
    onward = (
        c
        for c in buttons
        if max(episode.reader.meaning.alike(c.label, w) for w in ("next", "continue")) > 0.8
    )
    is_new = any(earlier.act == "create" for earlier in episode.plan.tasks[: episode.done])
    is_first_part = is_new and len(form) == 2 and not episode.plan.forbidden
    return next(onward, buttons[0] if buttons and is_first_part else None)


def edit_button(episode: Episode, explorer: Explorer, task: Task) -> Control | None:
    """On a record's own page, the fields are most often behind this."""
    if not explorer.home or (task.place and not explorer.bound) or episode.unsaved or task.act == "post":
        return None
    verbs = r"(rename|edit|modify|move)\b" if renames(episode, task) else r"(edit|modify)\b"
    offered = (
        c
        for c in eligibility.leading(episode.view)
        if c.element.landmark in SIDES or not (c.row and c.row.count > 1) or _is_its_card(episode, c)
    )
    edits = [c for c in offered if re.match(verbs, fold(c.label)) and key_of(c) not in explorer.tried]
    edits = [c for c in edits if belongs_to(explorer.home, c)]
    if edits and not renames(episode, task) and (ways := explorer.ways(task)).chance > 0.6:
        edits = [c for c in edits if c.element is ways.ranked[0][0].element]
    return min(
        edits,
        key=lambda c: (not fold(c.label).startswith("rename"), c.element.state != "ready"),
        default=None,
    )


def _is_its_card(episode: Episode, control: Control) -> bool:
    """A record may open as one more card among others."""
    name = words(episode.subject)
    return bool(name and control.row and words(control.row.text)[: len(name)] == name)


def part_editor(episode: Episode, explorer: Explorer, task: Task) -> Control | None:
    """Settings may be shown as text, in parts that each have an Edit."""
    view, alike = episode.view, episode.reader.meaning.alike
    if episode.subject or episode.unsaved or view.dialog is not None or not task.target:
        return None
    buttons = episode.allowed([c for c in view.controls if c.is_pressable and same(c.label, "edit")])
    edits = [c for c in buttons if not (c.row and c.row.cells) and part_key(c) not in explorer.tried]
    kinds = ("settings", "profile", "account")
    if not edits or not any(is_of_kind(kind, page_kinds(view), episode.reader.meaning) for kind in kinds):
        return None

    def fit(edit: Control) -> float:
        names = (edit.element.section, edit.row.text[:200] if edit.row else edit.owner)
        return max(max(coverage(task.target, name), alike(task.target, name)) for name in names)

    best = max(edits, key=fit)
    return best if fit(best) > _RELATED else None


def part_key(edit: Control) -> str:
    return f"edit {edit.context} {edit.owner}"


def leaves_form(episode: Episode, task: Task, fill: Fill | None) -> bool:
    """Settings in different forms are each saved in their own."""
    last = episode.unsaved[-1].element if episode.unsaved else None
    tasks = episode.plan.tasks
    if last is None or task.implied or task.act not in ("set", "on", "off") or not tasks[-1].implied:
        return False
    return not any(t.act == "create" for t in tasks) and (
        fill is None or fill.control.element.form != last.form
    )


def is_a_namesake(episode: Episode, fill: Fill) -> bool:
    """A setting with another word just where the goal says which is meant: a sender name is no site name."""
    task, ours, theirs = fill.task, content(fill.task.target), content(fill.control.label)
    if task.act != "set" or episode.done or episode.subject or episode.view.dialog is not None:
        return False
    if min(len(ours), len(theirs)) < 2 or ours[-1] != theirs[-1] or fill.chance >= _BEYOND_DOUBT:
        return False
    around = f"{fill.control.full_name} {fill.control.hint} {fill.control.context} {episode.view.heading}"
    which = " ".join(ours[:-1])
    return not coverage(which, around) and episode.reader.meaning.alike(which, theirs[-2]) < _SYNONYM
