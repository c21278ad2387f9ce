"""Makes one row the whole selection, so that a list's own command touches nothing else."""

from tabhand.agent.interfaces import Move
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.episode import Episode, Steps, fail_if_refused
from tabhand.decision.builtin.pursuit.matching import Found
from tabhand.protocol.actions import Action

# The most that the extension puts on one card.
_MAX_FILLS = 60


def _row_boxes(episode: Episode) -> list[Control]:
    """The first box of each row. Later ones are the record's own fields."""
    boxes: dict[int, Control] = {}
    for control in episode.view.controls:
        if (
            control.row
            and control.element.role == "checkbox"
            and not (control.element.in_header or control.element.is_switch)
        ):
            boxes.setdefault(control.row.id, control)
    return list(boxes.values())


def box_of(episode: Episode, found: Found) -> Control | None:
    """The record's box on the page as it is now. A page may reuse a row's nodes for another record."""
    box, row = found.entity.box, found.entity.row
    if not (box and row):
        return None
    like = (
        each for each in episode.view.controls if each.element.role == box.element.role and each.is_toggle
    )
    alike = [each for each in like if each.row and each.row.text == row.text and each.label == box.label]
    same_node = (each for each in alike if each.element.node == box.element.node)
    return next(same_node, alike[0] if len(alike) == 1 else None)


def _shares_selection(box: Control, other: Control) -> bool:
    if box.row and other.row and box.row.group == other.row.group:
        return True
    # A list may be dealt into groups, such as Today and Yesterday, under one toolbar.
    return box.selects_row and other.selects_row and box.element.form == other.element.form


def untick_others(episode: Episode, box: Control) -> Steps[bool]:
    """False if no other row is ticked. Otherwise the page must be looked at again."""
    others = [
        other.element
        for other in _row_boxes(episode)
        if other.row is not box.row
        and other.is_chosen
        and other.element.operations
        and _shares_selection(box, other)
    ]
    batch = [element for element in others if element.form == others[0].form][:_MAX_FILLS]
    moves = [Move(Action(operation="click", index=element.index, checked=False)) for element in batch]
    for taken in (yield from episode.perform(moves)) if moves else ():
        fail_if_refused(taken)
    return bool(moves)
