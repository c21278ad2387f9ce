"""Makes the fills of one form under one card, and reads each back."""

from collections.abc import Sequence
from dataclasses import replace

from tabhand.agent.interfaces import Move, Taken
from tabhand.agent.narration import quoted
from tabhand.agent.validation import is_fill
from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.plan import FORM_ACTS
from tabhand.decision.builtin.pursuit import entries
from tabhand.decision.builtin.pursuit.choosing import Fill, choose, in_group
from tabhand.decision.builtin.pursuit.confirming import conclude, confirmation
from tabhand.decision.builtin.pursuit.episode import SURE, Episode, Steps, fail_if_refused
from tabhand.decision.builtin.pursuit.explorer import Explorer
from tabhand.decision.builtin.pursuit.records import Locator
from tabhand.decision.builtin.tasks import VALUE_ACTS
from tabhand.page.date_order import order_on, two_days
from tabhand.text import lexicon
from tabhand.text.words import coverage, fold, same


def only_opens(episode: Episode, fill: Fill) -> bool:
    """A radio or button that is the way to the field, such as "reassign to", is not the value itself."""
    control, value = fill.control, fill.task.value
    if (
        not value
        or not (control.is_toggle or control.is_pressable)
        or fold(value) in lexicon.YES | lexicon.NO
    ):
        return False
    if coverage(value, control.label) >= 0.5:
        return False
    alike = episode.reader.meaning.alike
    names_field = alike(fill.task.target, control.label) > alike(value, control.label) + 0.1
    is_radio = control.element.role == "radio"
    return coverage(fill.task.target, control.label) >= 0.5 or (
        is_radio and (names_field or control.label.endswith((" to", " as")))
    )


def with_followers(episode: Episode, first: Fill) -> list[Fill]:
    fills = [first]
    while (task := episode.upcoming(len(fills))) and task.act in FORM_ACTS and not (task.place or task.every):
        if not _shares_card(episode, first) or (task.act in VALUE_ACTS and not task.value):
            break
        fill = None if task.record else choose(episode, task, used=fills, odds=2)
        if task.record and not task.target and task.act in ("check", "uncheck"):
            found = Locator(episode, Explorer(episode), task).here()
            if found and not found.rivals and (box := found.entity.box):
                fill = Fill(task, box, entries.entry(task, box, episode.view), doubt=found.chance)
        if (
            not fill
            or not _shares_card(episode, fill)
            or fill.control.element.form != first.control.element.form
        ):
            break
        if any(fill.action == earlier.action for earlier in fills if earlier.action):
            break
        if fill.chance < SURE and not first.control.is_field:
            break  # the first choice may bring up a better field for this one
        fills.append(fill)
    return fills


def _shares_card(episode: Episode, fill: Fill) -> bool:
    element = fill.control.element
    if (
        element.secret
        or fill.rest
        or only_opens(episode, fill)
        or (element.multiple and element.input_type == "select")
    ):
        return False
    return fill.action is None or is_fill(fill.action, element)


def _with_dates_settled(episode: Episode, fills: Sequence[Fill]) -> Steps[list[Fill] | None]:
    """None after a question about a date, since the page is then read again."""
    settled, view = [], episode.view
    for fill in fills:
        days = two_days(fill.task.value)
        is_typed = (
            fill.control.is_field and entries.typing(fill.task, fill.control, view).value_kind == "date"
        )
        if days and (is_typed or fill.group):
            if (day := days.settled(order_on(view.page), episode.situation.answers)) is None:
                yield from episode.ask(days.question)
                return None
            task = replace(fill.task, value=str(day), listed="")
            whole = in_group(task, fill.group, view) if fill.group else None
            fill = whole or replace(fill, action=entries.entry(task, fill.control, view))
        settled.append(fill)
    return settled


def perform(episode: Episode, wanted: Sequence[Fill], chance: float) -> Steps[int]:
    if (fills := (yield from _with_dates_settled(episode, wanted))) is None:
        return 0
    moves = [Move(f.action, [f.ranking.choice] if f.ranking else []) for f in fills if f.action]
    moves += [Move(action) for fill in fills for action in fill.rest]
    taken = list((yield from episode.perform(moves, all(f.chance >= SURE for f in fills))) if moves else ())
    for count, fill in enumerate(fills):
        if fill.action and not taken:
            return count
        episode.filled[fill.control.element.node] = fill.task
        if fill.action is None:
            episode.prove(f"{entries.state_of(fill.control)} already", min(chance, fill.chance))
            continue
        step = taken.pop(0)
        if step.is_struck:
            continue
        if answer := _confirmation_of(episode, fill, step):
            if confirmed := (yield from episode.use(answer)):
                episode.leave_form()
                yield from conclude(episode, replace(fill.task, act="submit"), confirmed, fill.chance)
            return count + bool(confirmed)
        fail_if_refused(step)
        episode.unsaved.append(step)
        if len(taken) < len(fill.rest):
            del episode.filled[fill.control.element.node]
            return count  # The page redrew its other parts.
        for part in taken if fill.rest else ():
            fail_if_refused(part)
        now = next(
            (
                c
                for c in episode.view.controls
                if (c.element.node, c.option) == (fill.control.element.node, fill.control.option)
            ),
            None,
        )
        if now and now.is_toggle and _named_its_state(fill, now):
            yield from episode.use(now)
            episode.leave_form()
            episode.prove(None)
            continue
        proof = entries.state_of(now) if now and not now.is_pressable else None
        episode.prove(
            proof
            or (f"the page changed after {quoted(fill.control.label)}" if step.effect.changed else None),
            min(chance, fill.chance),
        )
        yield from _move_across(episode, step)
    return len(fills)


def _confirmation_of(episode: Episode, fill: Fill, step: Taken) -> Control | None:
    """A switch may stay as it is until the site's "Are you sure?" is answered."""
    is_new_dialog = episode.view.dialog not in (None, fill.control.element.dialog)
    is_asked = step.effect.outcome == "failed" and fill.control.is_toggle and is_new_dialog
    return confirmation(episode, fill.task, step) if is_asked else None


def _named_its_state(fill: Fill, now: Control) -> bool:
    """A switch that read "Light" and now reads "Dark" was as wanted before, and is put back."""
    wanted = fill.task.value
    return bool(wanted) and same(wanted, fill.control.label) and not coverage(wanted, now.label)


def _move_across(episode: Episode, step: Taken) -> Steps[None]:
    """In a pair of lists, a pick counts only once the button between them has moved it."""
    source = step.element
    if not (source and source.multiple and source.input_type == "select"):
        return
    at = next((e.index for e in episode.view.page.elements if e.node == source.node), 0)
    other = next((e.index for e in episode.view.page.elements if e.multiple and 0 < e.index - at < 7), 0)
    between = [c for c in episode.view.controls if at < c.element.index < other and c.is_pressable]
    for control in between:
        said = set(fold(control.label).split())
        if not said & lexicon.EVERY and not said & {"remove"}:
            yield from episode.use(control)
            return
