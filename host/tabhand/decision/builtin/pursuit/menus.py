"""The menu of a row or of a page: behind a button, a right click, or the pointer."""

from collections.abc import Iterable
from dataclasses import replace

from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.constraints import renames
from tabhand.decision.builtin.pursuit.entities import Entity
from tabhand.decision.builtin.pursuit.episode import Episode, Steps
from tabhand.decision.builtin.pursuit.returning import ESCAPE, is_overlaid
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.actions import Action
from tabhand.text.words import presence, words

_MORE = ("more", "actions", "menu", "options", "overflow", "bulk actions", "with selected")
# "More options" and "Row actions" are above it, and "Open" and "Details" are below.
_IS_MORE = 0.7
# "Rename chat" and "Edit name" are above it for "rename", and "Replace" and "Edit" are below.
_SAME_COMMAND = 0.7
_NAMES_FIELD = 0.5
_PAGE_MENUS = 3


def _is_more(episode: Episode, control: Control) -> bool:
    is_closed = control.element.expanded is False
    return any(
        episode.reader.meaning.alike(control.label, word) > _IS_MORE
        or (is_closed and presence(word, control.label) == 1)
        for word in _MORE
    )


def _buttons(episode: Episode, controls: Iterable[Control]) -> list[Control]:
    """Those whose items, if they have any, the page makes only when they are pressed."""
    known = {control.element.opener for control in episode.view.controls}
    return [
        c
        for c in controls
        if c.is_pressable and c.element.index not in known and c.element.role != "treeitem"
        if not (c.element.href or c.element.expanded or c.element.risk == "consequential")
    ]


def of_page(episode: Episode, tried: set[str]) -> Entity:
    """The menus for what the page as a whole shows, apart from those of the site and of its lists."""
    own = (
        c
        for c in episode.view.controls
        if c.element.state == "ready" and not c.element.in_header and c.element.role != "tab"
        if not (c.row and c.row.count > 1) and c.element.landmark not in ("navigation", "footer")
    )
    buttons = [c for c in _buttons(episode, own) if _is_more(episode, c)]
    buttons.sort(key=lambda c: (c.element.landmark in ("aside", "header"), c.element.expanded is None))
    title = episode.view.page.url
    is_spent = sum(key.startswith(f"click {title} ") for key in tried) >= _PAGE_MENUS
    # A menu may leave a form, but it is where the commands for ticked rows are.
    is_filling = any(not (taken.element and taken.element.row is not None) for taken in episode.unsaved)
    if episode.unsaved and not is_filling:
        fresh = episode.new_controls(episode.unsaved[0])
        buttons.sort(key=lambda c: c not in fresh)
    return Entity(title, "", () if is_spent or is_filling else tuple(buttons), is_page=True)


def opening(episode: Episode, entity: Entity, tried: set[str]) -> Action | None:
    """The gesture that brings up a menu which has not been looked into."""
    known = {control.element.opener for control in episode.view.controls}
    own = [c for c in entity.controls if (entity.row or entity.is_page) and c.option is None]
    own = [c for c in own if c.element.index not in known]
    buttons = _buttons(episode, own)
    gestures = [
        *(("click", c) for c in buttons if c is not entity.anchor and _is_more(episode, c)),
        *(("click", c) for c in buttons if c.element.expanded is False),
        *(("right_click", c) for c in own if "right_click" in c.element.operations),
        *(("hover", c) for c in own if c.element.operations[:1] in (["hover"], ["right_click"])),
    ]
    for operation, control in gestures:
        action = Action.model_validate({"operation": operation, "index": control.element.index})
        if _key(entity, control, action) not in tried and action not in episode.situation.vetoed:
            return action
    return None


def _key(entity: Entity, control: Control, action: Action) -> str:
    button = f"{control.label} {control.hint} {control.element.landmark}" * (action.operation == "click")
    return f"{action.operation} {entity.title} {button}"


def items(episode: Episode, entity: Entity, action: Action, tried: set[str]) -> Steps[list[Control]]:
    control = next(c for c in entity.controls if c.element.index == action.index)
    if (taken := (yield from episode.look(action))) is None:
        return []
    tried.add(_key(entity, control, action))
    return episode.new_controls(taken)


def close(episode: Episode, shown: list[Control]) -> Steps[None]:
    is_open = shown or is_overlaid(episode.view.page)
    if is_open and ESCAPE not in episode.situation.vetoed:
        yield from episode.look(ESCAPE)


def named(episode: Episode, verb: str, controls: list[Control]) -> Control | None:
    alike = (c for c in controls if episode.reader.meaning.alike(c.label, verb) > _SAME_COMMAND)
    return next(alike, next((c for c in controls if words(c.label)[:1] == (verb,)), None))


def editor_among(episode: Episode, task: Task, controls: list[Control]) -> Control | None:
    """The command that brings up the task's field, such as Rename or Edit."""
    harmless = [c for c in episode.allowed(controls) if c.is_pressable and c.element.risk != "consequential"]
    if renames(episode, task) and (command := named(episode, "rename", harmless)):
        return command
    ranking = episode.reader.way(replace(task, record=""), episode.view, harmless)
    names_field = (
        ranking.best and episode.reader.meaning.alike(task.target, ranking.best.label) > _NAMES_FIELD
    )
    is_clear = names_field and ranking.chance > 0.5 and not renames(episode, task)
    return (None if is_clear else named(episode, "edit", harmless)) or (
        ranking.best if ranking.chance > 0.4 else None
    )
