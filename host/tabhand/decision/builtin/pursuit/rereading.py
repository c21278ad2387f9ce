"""Second thoughts on a task whose first reading finds nothing on the page. Its words stay the goal's."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tabhand.decision.builtin.controls import SIDES
from tabhand.decision.builtin.pursuit.explorer import Explorer
from tabhand.decision.builtin.pursuit.picking import Pick, pick
from tabhand.decision.builtin.pursuit.pressing import FLIPS
from tabhand.decision.builtin.pursuit.records import Locator, match
from tabhand.decision.builtin.pursuit.things import rows_of, things_of
from tabhand.decision.builtin.pursuit.trail import Trail
from tabhand.goals import lexicon
from tabhand.goals.tasks import TOGGLE_ACTS, Task
from tabhand.goals.words import content, coverage, fold, presence, same

_KINDS = ("message", "thread", "issue", "page", "item", "post", "file")


def _runs_of(text: str, title: str) -> Iterator[str]:
    """Each stretch of the text's words that all stand in the title."""
    run: list[str] = []
    for word in [*re.findall(r"[\w@.-]*\w", text), ""]:
        if word and fold(word) not in lexicon.FILLERS and coverage(word, title) == 1:
            run.append(word)
        elif run:
            yield " ".join(run)
            run = []


def with_record(trail: Trail, task: Task) -> Task | None:
    """In "put the tablet on hold", a word that was read as part of the command names one of the rows."""
    if task.record or task.ordinal or task.literal:
        return None
    rows = [t for t in rows_of(trail.view) if t.row and t.row.count > 1 and not t.is_furniture]
    found = [
        (len(content(name)), name)
        for thing in rows
        for title in (thing.title, *(thing.row.cells.values() if thing.row else ()))
        for text in (task.target, task.background)
        for name in _runs_of(text, title)
        if len(name) > 2
        and coverage(title, name) >= (0.3 if title is thing.title else 1)
        and sum(coverage(name, other.text) == 1 for other in rows) == 1
    ]
    if not found:
        return None
    name = max(found)[1]
    rest = " ".join(task.target.replace(name, " ").split())
    return replace(task, record=name, target=rest, gist=task.gist.replace(name, "it")) if rest else None


def with_value(trail: Trail, task: Task) -> Task:
    """A clause with no value marked may still name a row, a number for a field, or one of the options."""
    view = trail.view
    if task.act in ("check", "uncheck") and task.target and not task.record:
        is_labelled = any(c.is_toggle and coverage(task.target, c.label) == 1 for c in view.controls)
        if not is_labelled and any(t.box and coverage(task.target, t.title) == 1 for t in rows_of(view)):
            return replace(task, record=task.target, target="")
    if task.act in TOGGLE_ACTS:
        counted = re.fullmatch(r"(\d+) (\D+)", task.target)
        if not counted or any(c.is_toggle and presence(counted[1], c.label) for c in view.controls):
            return task
        fields = [c for c in view.controls if c.is_field and coverage(counted[2], c.label) == 1]
        target = next((c.label for c in fields if c.element.input_type == "number"), counted[2])
        return replace(task, act="fill", value=counted[1], target=target) if fields else task
    options = (c for c in view.controls if c.option is not None or c.element.role == "radio")
    said = [c for c in options if coverage(c.label, task.text) == 1 and fold(c.label) not in lexicon.FILLERS]
    best = max(said, key=lambda control: coverage(control.owner, task.text), default=None)
    return replace(task, value=best.label, target=best.owner) if best and not task.record else task


def as_page(trail: Trail, task: Task, explorer: Explorer) -> Task | None:
    """In "the page with the figures", what was read as a record describes a page."""
    if (
        task.literal
        or not task.record.islower()
        or re.search(r"\d", task.record)
        or Locator(trail, explorer, task).here()
    ):
        return None
    whole = replace(task, target=f"{task.target} {task.record}".strip(), record="", gist=task.text)
    link = pick(trail, whole)
    is_furniture = link and link.control.element.landmark in SIDES
    names_kind_only = link and task.kind and same(link.control.label, task.kind)
    return whole if link and is_furniture and link.chance > 0.55 and not names_kind_only else None


def _is_a_kind(trail: Trail, word: str) -> bool:
    return max(trail.reader.meaning.alike(word, kind) for kind in _KINDS) > 0.6


def as_record(trail: Trail, task: Task) -> Pick | None:
    """What the reader took for a page's name may be a record's."""
    if not task.target or not (task.act in ("open", "double") or FLIPS.match(fold(task.text))):
        return None
    name, _, kind = task.target.rpartition(" ")
    texts = [row.text for row in trail.view.page.rows]
    is_kind = coverage(kind, trail.view.heading) or (
        trail.reader.meaning.is_word(kind)
        and not any(coverage(task.target, text) == 1 for text in texts)
        and _is_a_kind(trail, kind)
    )
    name = name if name and is_kind else task.target
    found = match(trail, name, things_of(trail.view, name))
    if (
        found
        and found.thing.door
        and not found.rivals
        and coverage(name, found.thing.text) >= 0.5
        and found.chance > 0.6
    ):
        return Pick(found.thing.door, 0.7 * found.chance, found.choices)
    return None
