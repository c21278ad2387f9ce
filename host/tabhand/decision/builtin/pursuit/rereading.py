"""Second thoughts on a task whose first reading finds nothing on the page. Its words stay the goal's."""

import re
from dataclasses import replace

from tabhand.decision.builtin.pursuit.choosing import choose
from tabhand.decision.builtin.pursuit.entities import entities_of, rows_of
from tabhand.decision.builtin.pursuit.episode import Episode
from tabhand.decision.builtin.pursuit.explorer import Explorer
from tabhand.decision.builtin.pursuit.matching import match
from tabhand.decision.builtin.pursuit.picking import Pick, pick
from tabhand.decision.builtin.pursuit.records import Locator
from tabhand.decision.builtin.tasks import Task
from tabhand.sitemap.places import SIDES
from tabhand.text.words import coverage, same

_SEEN_PAGES = 4
_KINDS = ("message", "thread", "issue", "page", "item", "post", "file")


def as_row(episode: Episode, task: Task) -> Task:
    """What was read as the label of a box may name a row to tick or to switch."""
    view = episode.view
    if not task.target or task.record:
        return task
    is_labelled = any(c.is_toggle and coverage(task.target, c.label) == 1 for c in view.controls)
    rows = [row for row in rows_of(view) if row.box and coverage(task.target, row.title) == 1]
    is_row = bool(rows) and (
        task.act in ("check", "uncheck") or any(same(task.target, r.title) for r in rows)
    )
    return replace(task, record=task.target, target="") if is_row and not is_labelled else task


def as_switch(episode: Episode, task: Task) -> Task:
    """What was read as a place may be the name of a record's switch, or of the column that has it."""
    switches = (c for c in episode.view.controls if c.is_toggle and task.act in ("on", "off"))
    names = (name for c in switches for name in (c.element.column, c.label))
    name = next((name for name in names if task.place and same(task.place, name)), "")
    return replace(task, target=name, place="") if name and task.record else task


def as_page(episode: Episode, task: Task, explorer: Explorer) -> Task | None:
    """In "the page with the figures", what was read as a record describes a page."""
    if (
        task.literal
        or not task.record.islower()
        or re.search(r"\d", task.record)
        or Locator(episode, explorer, task).here()
    ):
        return None
    whole = replace(task, target=f"{task.target} {task.record}".strip(), record="", gist=task.text)
    link = pick(episode, whole)
    is_furniture = link and link.control.element.landmark in SIDES
    names_kind_only = link and task.kind and same(link.control.label, task.kind)
    return whole if link and is_furniture and link.chance > 0.55 and not names_kind_only else None


def _column_with(episode: Episode, value: str) -> str:
    """The one column, of the lists that this run has seen, in which a record has that very value."""
    pages = (episode.view.page, *(taken.page for taken in episode.situation.history[-_SEEN_PAGES:]))
    cells = (cell for page in pages for row in page.rows for cell in list(row.cells.items())[1:])
    columns = {column for column, text in cells if same(value, text)}
    return columns.pop() if len(columns) == 1 else ""


def as_value(episode: Episode, task: Task) -> Task:
    """In "make her an admin", what was read as a switch or left without a field is a value of a column."""
    value = task.target if task.act == "on" else task.value if task.act in ("set", "fill") else ""
    if task.act != "on" and task.target:
        return task
    has_switch = any(c.is_toggle and coverage(value, c.label) == 1 for c in episode.view.controls)
    column = "" if has_switch else _column_with(episode, value)
    return replace(task, act="set", target=column, value=value) if column else task


def as_choice(episode: Episode, task: Task) -> Task:
    """What is added to a list is picked, and not typed."""
    lists = (c for c in episode.view.controls if c.is_select and not c.is_field)
    is_picked = task.act == "append" and any(coverage(task.target, c.label) == 1 for c in lists)
    return replace(task, act="set") if is_picked else task


def as_state(episode: Episode, task: Task) -> Task | None:
    """Where no button marks a record as something, its form may have a list for that."""
    _, joint, state = task.target.partition(" as ")
    if task.act != "do" or not joint:
        return None
    field = _column_with(episode, state) or "status"
    wanted = replace(task, act="set", target=field, value=state, record="", place="")
    fill = choose(episode, wanted)
    return wanted if fill and not fill.is_guess and not fill.control.is_pressable else None


def _is_a_kind(episode: Episode, word: str) -> bool:
    return max(episode.reader.meaning.alike(word, kind) for kind in _KINDS) > 0.6


def as_record(episode: Episode, task: Task) -> Pick | None:
    """What the reader took for a page's name may be a record's."""
    if not task.target or not (task.act in ("open", "double") or task.manner.names_gesture):
        return None
    name, _, kind = task.target.rpartition(" ")
    texts = [row.text for row in episode.view.page.rows]
    is_kind = coverage(kind, episode.view.heading) or (
        episode.reader.meaning.is_word(kind)
        and not any(coverage(task.target, text) == 1 for text in texts)
        and _is_a_kind(episode, kind)
    )
    name = name if name and is_kind else task.target
    found = match(episode, name, entities_of(episode.view, name))
    if (
        found
        and found.entity.anchor
        and not found.rivals
        and coverage(name, found.entity.text) >= 0.5
        and found.chance > 0.6
    ):
        return Pick(found.entity.anchor, 0.7 * found.chance, found.choices)
    return None
