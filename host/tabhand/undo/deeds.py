"""What a change did, in the form that it takes to reverse it. Free of I/O."""

import re
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

from tabhand.agent.interfaces import Taken
from tabhand.agent.narration import label_of, quoted
from tabhand.execute import cues
from tabhand.execute.changes import Change, Entry, commands, enters, is_new_in
from tabhand.execute.identity import State, controls_in, find_row, is_identical, state_of
from tabhand.protocol.operations import Operation
from tabhand.protocol.secrecy import is_masked
from tabhand.protocol.table import Element, Page
from tabhand.text.words import fold, words
from tabhand.undo.marks import Mark, key_of, mark_of

IS_DELETED = "what is deleted can't be brought back"
# Either undoes the other.
_PAIRS = """enable/disable activate/deactivate pause/resume close/reopen archive/restore lock/unlock show/hide
star/unstar pin/unpin follow/unfollow watch/unwatch mute/unmute block/unblock publish/unpublish flag/unflag
like/unlike subscribe/unsubscribe favorite/unfavorite favourite/unfavourite suspend/reactivate read/unread"""
_OPPOSITES = {a: b for pair in _PAIRS.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}
_OPPOSITES |= {"unarchive": "archive", "unpause": "pause", "resolve": "reopen"}
_leaves = cues.Cue(
    r"""send pay\b buy\b order\b purchase checkout donate transfer invite reply e?mail\b book\b senden bezahl
    kauf bestell enviar pagar comprar envoy payer achet""",
    "发送 支付 购买 下单",
)
_makes = cues.Cue(r"^create ^clone ^duplicate ^erstell ^crear ^creer ^dupli", "创建 复制")
_offers_undo = cues.Cue(r"undo$ ruckgangig deshacer annuler.l", "撤销")


class Move(BaseModel, frozen=True):
    mark: Mark
    operation: Operation
    value: str | None = None
    enter: bool = False
    takes_out: bool = False
    """`value` was added to a field that holds several, and only it goes."""
    old: State | None = None
    new: State | None = None
    """For a field: what it held before the run, and after it."""


class Deed(BaseModel, frozen=True):
    kind: Literal["moves", "made", "command", "lasting"]
    """Reversed by its `moves`, by deleting the record, by the `opposite` command, or not at all."""
    says: str
    address: str
    moves: tuple[Move, ...] = ()
    is_saved: bool = True
    record: str = ""
    opposite: str = ""
    own_undo: str = ""
    """The node of the Undo that the site offered."""
    why: str = ""


class Deeds(BaseModel):
    version: Literal[1] = 1
    deeds: list[Deed]


def opposite_of(label: str) -> str:
    said = words(label)
    at = next(
        (n for n, word in enumerate(said) if word in _OPPOSITES and (n == 0 or said[0] == "mark")), None
    )
    return "" if at is None else " ".join([*said[:at], _OPPOSITES[said[at]]])


def is_whole(state: State) -> bool:
    return isinstance(state, bool) or not (state.endswith("…") or is_masked(state))


def is_lasting(command: Element, has_values: bool) -> bool:
    """Whether a command is known beforehand to have no way back, unless the site offers one."""
    label = label_of(command)
    if cues.removes(label) or _leaves(label):
        return True
    return (
        not (has_values or opposite_of(label) or command.checked is not None)
        and command.risk == "consequential"
    )


def _refill(entry: Entry, renamed: dict[str, str], after: Page) -> Move | None:
    page, field, old, new = entry.step.page, entry.field, state_of(entry.field), entry.value
    if field.role == "radio":
        # A choice is taken back by making the earlier one again.
        rivals = (e for e in page.elements if (e.role, e.group, e.form) == ("radio", field.group, field.form))
        earlier = next((e for e in rivals if e.checked), None)
        field, old, new = earlier or field, earlier is not None, False
    shown = next((e for e in page.elements if e.node == field.node), field)
    mark, action = mark_of(page, shown, renamed, after), entry.step.action
    if mark and field.multiple and "select" in field.operations and action.checked is None:
        return Move(mark=mark, operation="select", value=action.value, takes_out=True, old=old, new=new)
    is_empty_choice = not old and (field.role == "radio" or entry.step.action.operation == "select")
    if mark is None or not is_whole(old) or field.secret or field.multiple or is_empty_choice:
        return None
    return Move(mark=mark, operation=action.operation, enter=action.enter, old=old, new=new)


def _press(step: Taken, renamed: dict[str, str], after: Page) -> Move | None:
    mark = mark_of(step.page, step.element, renamed, after) if step.element else None
    return Move(mark=mark, operation=step.action.operation, value=step.action.value) if mark else None


def _retraced(change: Change) -> Iterator[Move | None]:
    """The same presses, with the old values where the new ones went. None for one that can't be made."""
    texts = [e for e in change.entries if isinstance(e.value, str) and e.field.value]
    renamed = {entry.field.value or "": str(entry.value) for entry in texts}
    for step in change.steps:
        if entry := next((e for e in change.entries if e.step is step), None):
            yield _refill(entry, renamed, change.after)
        elif commands(step) and not enters(step) and step.element:
            yield _press(step, renamed, change.after)


def _address(change: Change) -> str:
    """A record that is renamed may move to an address with its new name."""
    first, after = change.steps[0].page, change.after
    names = (re.sub(r"\W+", ".?", fold(e.field.value or "")) for e in change.entries if e.is_text)
    has_moved = any(len(name) > 2 and re.search(name, fold(first.url)) for name in names)
    return after.url if has_moved and change.form_is_back else first.url


def _makes_record(change: Change) -> bool:
    typed = [entry for entry in change.entries if entry.is_text]
    if typed and _makes(label_of(change.last.element)):
        return True  # Its form may come with values, as a copy's does.
    if not typed or change.edits:
        return False
    is_added = cues.sends(label_of(change.last.element)) and not any(entry.field.value for entry in typed)
    return any(step.aim == "create" for step in change.steps) or typed[0].is_of_new_record or is_added


def _is_one_off(change: Change) -> bool:
    """Its values went with a command, as a reason does, and no field keeps them."""
    was_blank = not any(state_of(entry.field) for entry in change.entries)
    return was_blank and commands(change.last) and not (change.edits or change.form_is_back)


def _place_of_new(change: Change) -> str:
    """The list that it was made over, since a row's menu often has the only Delete, or else its own page."""
    first, after = change.steps[0].page, change.after
    is_over_list = first.rows and change.entries[0].field.dialog is not None
    if after.url != first.url and not (after.posted or is_over_list):
        return after.url
    lists = [page.url for page in change.earlier if page.rows and not page.posted]
    return first.url if first.rows or not lists else lists[-1]


def _flipped(change: Change, step: Taken) -> Move | None:
    """The control that has taken the command's place, as Unstar takes Star's."""
    was, page, after = step.element, step.page, change.after
    if was is None or after.url != page.url or change.removes:
        return None
    row = page.row_of(was)
    now = row and find_row(after, row, page)
    before = controls_in(page, row) if row else page.elements
    later = (controls_in(after, now) if now else []) if row else after.elements
    known = {e.name for e in before}
    fresh = [e for e in later if e.name not in known and "click" in e.operations and e.role == was.role]
    opposite = opposite_of(was.name)
    own = [
        e
        for e in fresh
        if (opposite and fold(e.name).startswith(opposite)) or fold(e.name) == f"un{fold(was.name)}"
    ]
    mark = mark_of(after, own[0]) if len(own) == 1 else None
    return Move(mark=mark, operation="click") if mark else None


def deed_of(change: Change, is_saved: bool = True) -> Deed:
    first, last = change.steps[0], change.last
    fresh = (
        e for e in change.after.elements if _offers_undo(e.name) and is_new_in(change.after, e, last.page)
    )
    common = {"address": first.page.url, "own_undo": next((e.node for e in fresh), "")}
    record = next((key_of(page, row) or "" for row, page in change.records), "")
    pressed = [step for step in change.steps if commands(step) and not enters(step)]
    chosen = next(
        (s.action.value for s in change.steps if s.action.operation == "select" and change.ticked), ""
    )
    command = next((step for step in pressed if opposite_of(label_of(step.element))), None)
    label = chosen or label_of((command or last).element)
    says = f"{quoted(label, 40)} for {quoted(record, 40)}" if record else quoted(label, 40)

    def lasting(why: str) -> Deed:
        return Deed(kind="lasting", says=says, why=why, **common)

    if change.removes:
        return lasting(IS_DELETED)
    if is_saved and _leaves(label_of(last.element)) and commands(last):
        return lasting("it has been sent")
    if is_saved and not (command and _is_one_off(change)) and _makes_record(change):
        name = next(str(entry.value) for entry in change.entries if entry.is_text)
        address = _place_of_new(change)
        return Deed(
            kind="made", says=f"the new {quoted(name, 40)}", record=name, **common | {"address": address}
        )
    is_command = (change.ticked and pressed and change.records) or (is_saved and _is_one_off(change))
    if change.entries and not is_command:
        says = " and ".join(entry.name for entry in change.entries[:3]) + f" of {quoted(record, 40)}" * bool(
            record
        )
        moves = list(_retraced(change))
        if None in moves or first.page.posted:
            return lasting("its old value or its place is not known for sure")
        kept = tuple(move for move in moves if move and (is_saved or move.old is not None))
        return Deed(
            kind="moves", says=says, moves=kept, is_saved=is_saved, **common | {"address": _address(change)}
        )
    if command and len(pressed) == 1 and not change.entries and (flip := _flipped(change, command)):
        return Deed(kind="moves", says=says, moves=(flip,), **common)
    if (opposite := opposite_of(label)) and (record or not change.records):
        return Deed(kind="command", says=says, record=record, opposite=opposite, **common)
    return lasting("the site shows no opposite of it")


def has_changed_since(move: Move, field: Element) -> bool:
    if move.takes_out:
        return False  # What others have added stays.
    now = state_of(field)
    return not any(state is not None and _agrees(now, state) for state in (move.old, move.new))


def _agrees(now: State, kept: State) -> bool:
    """The table has only the start of a long value."""
    is_cut = isinstance(now, str) and isinstance(kept, str) and now.endswith("…")
    return str(kept).startswith(str(now)[:-1]) if is_cut else is_identical(now, kept)


def offers_undo(page: Page, deed: Deed) -> Element | None:
    return next(
        (e for e in page.elements if deed.own_undo and e.node == deed.own_undo and e.operations), None
    )
