"""A row's own menu: behind a button, a right click, or the pointer."""

from dataclasses import replace

from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.constraints import renames
from tabhand.decision.builtin.pursuit.entities import Entity
from tabhand.decision.builtin.pursuit.episode import Episode, Steps
from tabhand.decision.builtin.pursuit.returning import ESCAPE
from tabhand.decision.builtin.tasks import Task
from tabhand.protocol.actions import Action

# "More options" and "Row actions" are above it, and "Open" and "Details" are below.
_IS_MORE = 0.7
# "Rename chat" and "Edit name" are above it for "rename", and "Replace" and "Edit" are below.
_SAME_COMMAND = 0.7


def opening(episode: Episode, entity: Entity, tried: set[str]) -> Action | None:
    """The gesture that brings up a menu whose items the page makes only then."""
    known = {control.element.opener for control in episode.view.controls}
    own = [c for c in entity.controls if entity.row and c.element.index not in known and c.option is None]

    def is_more(control: Control) -> bool:
        alike = episode.reader.meaning.alike
        return max(alike(control.label, word) for word in ("more", "actions", "menu")) > _IS_MORE

    buttons = [c for c in own if c.is_pressable and c.element.role != "treeitem" and not c.element.href]
    gestures = [
        *(("click", c) for c in buttons if not c.element.expanded and c is not entity.anchor and is_more(c)),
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
    return f"{action.operation} {entity.title} {control.label * (action.operation == 'click')}"


def items(episode: Episode, entity: Entity, action: Action, tried: set[str]) -> Steps[list[Control]]:
    control = next(c for c in entity.controls if c.element.index == action.index)
    if (taken := (yield from episode.look(action))) is None:
        return []
    tried.add(_key(entity, control, action))
    return episode.new_controls(taken)


def close(episode: Episode, shown: list[Control]) -> Steps[None]:
    if shown:
        yield from episode.look(ESCAPE)


def named(episode: Episode, verb: str, controls: list[Control]) -> Control | None:
    return next((c for c in controls if episode.reader.meaning.alike(c.label, verb) > _SAME_COMMAND), None)


def editor_among(episode: Episode, task: Task, controls: list[Control]) -> Control | None:
    """The command that brings up the task's field, such as Rename or Edit."""
    harmless = [c for c in episode.allowed(controls) if c.is_pressable and c.element.risk != "consequential"]
    for verb in ("rename", "edit") if renames(episode, task) else ():
        if command := named(episode, verb, harmless):
            return command
    ranking = episode.reader.way(replace(task, record=""), episode.view, harmless)
    return ranking.best if ranking.chance > 0.5 else None
