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

_KINDS = ("message", "thread", "issue", "page", "item", "post", "file")


def as_row(episode: Episode, task: Task) -> Task:
    """What was read as the label of a box may name a row to tick."""
    view = episode.view
    if task.act not in ("check", "uncheck") or not task.target or task.record:
        return task
    is_labelled = any(c.is_toggle and coverage(task.target, c.label) == 1 for c in view.controls)
    is_row = any(t.box and coverage(task.target, t.title) == 1 for t in rows_of(view))
    return replace(task, record=task.target, target="") if is_row and not is_labelled else task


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


def as_state(episode: Episode, task: Task) -> Task | None:
    """Where no button marks a record as something, its form may have a list for that."""
    _, joint, state = task.target.partition(" as ")
    if task.act != "do" or not joint:
        return None
    wanted = replace(task, act="set", target="status", value=state, record="", place="")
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
