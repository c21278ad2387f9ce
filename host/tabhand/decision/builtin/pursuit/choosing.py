"""Chooses the field, option or switch that a value belongs in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from rapidfuzz import fuzz

from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.pursuit import entries
from tabhand.decision.builtin.pursuit.composites import (
    DateGroup,
    as_tags,
    date_groups,
    date_in_three,
    name_in_two,
)
from tabhand.decision.builtin.pursuit.constraints import could_hold, may_search, means, renames, takes_several
from tabhand.decision.builtin.pursuit.entities import is_search_box, lineup
from tabhand.decision.builtin.pursuit.episode import Episode, certainty
from tabhand.decision.builtin.scorer import Ranking
from tabhand.decision.builtin.tasks import TOGGLE_ACTS, VALUE_ACTS, Task
from tabhand.page.options import option_named
from tabhand.protocol.actions import Action
from tabhand.text import lexicon
from tabhand.text.values import shape_of
from tabhand.text.words import coverage, fold, same

_GUESSED = 0.6
# The similarity from which a label is taken to name the same field in other words.
_NAMES_FIELD = 0.65
_RELATED = 0.3
_PROSE = ("text", "content", "contents", "body", "says", "saying")


@dataclass(frozen=True)
class Fill:
    task: Task
    control: Control
    action: Action | None
    """None if the control holds the value already."""
    ranking: Ranking[Control] | None = None
    """None for a rule."""
    doubt: float = 1
    rest: Sequence[Action] = ()
    """Where the value goes into several controls, the parts after the first."""
    group: DateGroup | None = None

    @property
    def is_guess(self) -> bool:
        """No label speaks for it."""
        return self.doubt == _GUESSED

    @property
    def presence(self) -> float:
        """The chance that its field is the one meant, whichever of that field's choices it should be."""
        if self.ranking is None:
            return self.doubt
        own = sum(
            chance for control, chance in self.ranking.ranked if control.element is self.control.element
        )
        return self.doubt * max(own, certainty(self.ranking))

    @property
    def chance(self) -> float:
        return self.doubt * (certainty(self.ranking) if self.ranking else 1)


def choose(
    episode: Episode,
    task: Task,
    scope: Sequence[Control] | None = None,
    used: Sequence[Fill] = (),
    odds: float = 1,
) -> Fill | None:
    fill = _choose(episode, task, scope, used, odds)
    tags = fill and as_tags(task, fill.control)
    return replace(fill, action=tags[0], rest=tags[1:]) if fill and tags else fill


def _choose(
    episode: Episode, task: Task, scope: Sequence[Control] | None, used: Sequence[Fill], odds: float
) -> Fill | None:
    view = episode.view
    if fold(task.value) in lexicon.SELF and not task.literal_value:
        task = replace(task, value=entries.own_name(view) or task.value)
    task = replace(task, record="")
    spent = {**episode.filled, **{fill.control.element.node: fill.task for fill in used}}
    among = [
        control
        for control in eligibility.serving(task, view)
        if (scope is None or control in scope)
        and (
            not control.is_in_place
            or (task.act != "post" and not task.implied and (scope is not None or not control.row))
        )
        and episode.form in (None, control.element.form)
        and not (task.act == "post" and control.element.value and not episode.situation.history)
        and (not control.selects_row or task.act in ("check", "uncheck", "fill"))
        and (control.element.node not in spent or takes_several(control, task, spent[control.element.node]))
        and (not is_search_box(control) or may_search(task, control) or episode.form is not None)
        and could_hold(episode, task, control)
        and not _is_the_lists(episode, control)
    ]
    among = episode.allowed(among)
    task = _without_lists_name(task, among)
    if (
        task.position
        and (boxes := lineup(task, view, episode.reader.meaning))
        and abs(task.position) <= len(boxes)
    ):
        nth = boxes[task.position - (task.position > 0)]
        control = (
            nth.box if task.act in TOGGLE_ACTS else next((c for c in nth.controls if c.is_field), nth.box)
        )
        if control:
            return Fill(task, control, entries.entry(task, control, view))
    if shape_of(task.value) == "date" and (whole := _date_group(episode, task, among)):
        return whole
    if len(exact := [control for control in among if _is_exact(task, control)]) == 1:
        return Fill(task, exact[0], entries.entry(task, exact[0], view))
    if (listed := named_list(task, among)) and (option := _option(task, listed, view)):
        return Fill(task, option, entries.entry(task, option, view))
    if not task.target and (task.act == "append" or task.manner.replaces):
        among = [c for c in among if c.element.value] or among
    if task.act == "fill" and not (task.target or task.widget or task.manner.chooses):
        among = _without_set_lists(among)
    if beside := _in_named_row(task, among) or _for_prose(task, among):
        return Fill(task, beside, entries.entry(task, beside, view), doubt=0.8)
    if holder := _holds_old_name(episode, task, among):
        return Fill(task, holder, entries.entry(task, holder, view), doubt=0.85)
    scored = _unclaimed(episode, task, among, len(used))
    if choice := _only_choice(task, among, scored):
        return Fill(task, choice, entries.entry(task, choice, view), doubt=0.85)
    ranking = scored.expected(odds)
    doubt = (1 - scored.none) / (1 - ranking.none) if ranking.ranked else 1
    if ranking.best is None and (fallback := _obvious_fields(episode, task, among)):
        ranking, doubt = episode.reader.control(task, view, fallback).without_none(), _GUESSED
    if (best := ranking.best) is None or (scope is None and _is_a_strangers(episode, task, best)):
        return None
    option = _option(task, best, view) if best.option is not None and task.act in VALUE_ACTS else None
    if option and option.key != best.key:
        return Fill(task, option, entries.entry(task, option, view), doubt=0.8)
    if best.option is not None and task.act in VALUE_ACTS and not (option or means(episode, task, best)):
        # The list is the right one. A custom one may find the value once it is typed.
        own = next((c for c in among if c.element is best.element and c.option is None), None)
        return Fill(task, own, entries.entry(task, own, view), doubt=0.55) if own else None
    if halves := name_in_two(task, best, among):
        return Fill(task, best, halves[0], doubt=0.8, rest=halves[1:])
    if best.is_pressable and best.row and best.element.dialog is not None and task.act in VALUE_ACTS:
        # A list of choices has the name in one cell, and the box that picks it in another.
        best = next((c for c in view.controls if c.row is best.row and c.is_toggle), best)
    elif best.twins and best.row:
        best = max(
            (best, *best.twins), key=lambda twin: coverage(episode.subject, twin.row.text if twin.row else "")
        )
    return Fill(task, best, entries.entry(task, best, view), ranking, doubt)


def _without_set_lists(among: list[Control]) -> list[Control]:
    """A text with no field named belongs in an empty box rather than in a list that has its choice."""
    has_blank = any(c.is_field and not (c.is_select or c.element.value or is_search_box(c)) for c in among)
    return [c for c in among if not (has_blank and c.is_select and c.element.value)]


def _is_the_lists(episode: Episode, control: Control) -> bool:
    """A record has none of its fields in its list's header, nor in the list behind its dialog."""
    element = control.element
    is_behind = episode.view.dialog is not None and element.dialog is None and control.row is not None
    return bool(episode.subject) and (is_behind or (element.in_header and element.state != "ready"))


def _without_lists_name(task: Task, among: Sequence[Control]) -> Task:
    """In "to the Won stage", the last word is the name of the list."""
    value, _, last = task.value.rpartition(" ")
    is_an_option = any(c.option is not None and same(task.value, c.label) for c in among)
    named = (c.label for c in among if value and c.is_select and same(last, c.label))
    label = next(named, "") if not (task.literal_value or is_an_option) else ""
    return replace(task, target=label, value=value) if label else task


def _is_a_strangers(episode: Episode, task: Task, control: Control) -> bool:
    """A row's toggle, where neither it nor its row is anything like what the goal names."""
    if not (task.act in TOGGLE_ACTS and control.row and task.target) or episode.subject:
        return False
    names = (control.label, control.row.text)
    alike = episode.reader.meaning.alike
    return not any(coverage(task.target, name) or alike(task.target, name) > _RELATED for name in names)


def named_list(task: Task, among: Sequence[Control]) -> Control | None:
    """An option of the one list that bears the field's very name."""
    lists = {c.element.index: c for c in among if c.option is not None and same(task.target, c.owner)}
    return next(iter(lists.values())) if len(lists) == 1 and task.value and task.act in VALUE_ACTS else None


def _option(task: Task, sibling: Control, view: View) -> Control | None:
    options = {c.label: c for c in view.controls if c.element is sibling.element and c.option is not None}
    return options.get(option_named(task.value, list(options), view.page.language) or "")


def in_group(task: Task, group: DateGroup, view: View) -> Fill | None:
    if (actions := date_in_three(task.value, group, view)) is None:
        return None
    first = next(
        (c for c in group.values() if actions and c.element.index == actions[0].index), group["year"]
    )
    return Fill(task, first, next(iter(actions), None), doubt=0.85, rest=actions[1:], group=group)


def _date_group(episode: Episode, task: Task, among: Sequence[Control]) -> Fill | None:
    """Its parts are called "Day" and "Year", so only the words around it can name it."""
    view, offered = episode.view, {control.element.index for control in among}
    groups = [g for g in date_groups(view) if {c.element.index for c in g.values()} <= offered]

    def fit(controls: Iterable[Control]) -> float:
        names = (name for c in controls for name in (c.label, c.owner, c.element.section, c.element.hint))
        alike = episode.reader.meaning.alike
        return max((max(coverage(task.target, n), alike(task.target, n)) for n in names if n), default=0)

    if not groups:
        return None
    best = max(groups, key=lambda group: fit(group.values()))
    parts = {control.element.index for group in groups for control in group.values()}
    others = (c for c in among if c.is_field and c.element.index not in parts)
    rival = max(
        (fit([replace(c, element=c.element.model_copy(update={"section": ""}))]) for c in others), default=0
    )
    return in_group(task, best, view) if rival < max(fit(best.values()), _NAMES_FIELD) else None


def _for_prose(task: Task, among: Sequence[Control]) -> Control | None:
    """An editor seldom has a label, and "the text" is what stands in it."""
    last = fold(task.target).rpartition(" ")[2]
    if last not in _PROSE or task.widget or any(coverage(last, c.label) == 1 for c in among if c.is_field):
        return None
    long = [
        c
        for c in among
        if c.element.input_type in ("textarea", "rich", "code") and c.element.state == "ready"
    ]
    return long[0] if len(long) == 1 and task.value else None


def _in_named_row(task: Task, among: Sequence[Control]) -> Control | None:
    """In a form laid out as a table, the row's first cell is the label."""
    if not task.value or any(coverage(task.target, control.label) == 1 for control in among):
        return None
    fields = (c for c in among if c.is_field and not c.is_select and c.row and c.row.cells)
    named = [c for c in fields if c.row and same(task.target, next(iter(c.row.cells.values())))]
    # A form for several records at once repeats its rows, and the first is the one that counts.
    return named[0] if named and len({c.element.row for c in named}) == len(named) else None


def _unclaimed(episode: Episode, task: Task, among: Sequence[Control], ahead: int) -> Ranking[Control]:
    """Without the fields to which the goal's later values have a better claim."""
    ranking = episode.reader.control(task, episode.view, among)
    if not ranking.ranked or ranking.chance > 0.85 or not ranking.ranked[0][0].is_field:
        return ranking
    ours = {control.element.index: chance for control, chance in ranking.without_none().ranked}
    later = takewhile(
        lambda t: t.act in VALUE_ACTS and not t.record, episode.plan.tasks[episode.done + ahead + 1 :]
    )
    claimed = set()
    for other in islice((t for t in later if t.target and t.text != task.text), 5):
        theirs = episode.reader.control(other, episode.view, [c for c in among if c.is_field])
        if theirs.best and theirs.chance > ours.get(theirs.best.element.index, 0):
            claimed.add(theirs.best.element.index)
    free = [control for control in among if control.element.index not in claimed]
    return (
        episode.reader.control(task, episode.view, free)
        if ranking.ranked[0][0].element.index in claimed
        else ranking
    )


def _only_choice(task: Task, among: Sequence[Control], scored: Ranking[Control]) -> Control | None:
    """The value is word for word one of the page's choices, and no other field is clearly meant."""
    choices = [c for c in among if (c.option is not None or c.is_toggle) and same(task.value, c.label)]
    if len(choices) != 1 or task.implied or fold(task.value) in lexicon.YES | lexicon.NO:
        return None
    own = next((chance for c, chance in scored.ranked if c.key == choices[0].key), 0)
    return choices[0] if 0.12 < own < 0.85 and own > 0.5 * scored.chance else None


def _holds_old_name(episode: Episode, task: Task, among: Sequence[Control]) -> Control | None:
    """A new name goes where the old one stands, whatever that field is called."""
    if not episode.subject or not renames(episode, task):
        return None
    lines = (c for c in among if c.is_field and c.element.input_type not in ("textarea", "rich", "code"))
    holders = [c for c in lines if not is_search_box(c) and not c.element.read_only]
    held = [c for c in holders if coverage(episode.subject, c.element.value or "") == 1]
    return (
        min(held, key=lambda c: (c.element.state != "ready", " " not in (c.element.value or "")))
        if held
        else None
    )


def _is_exact(task: Task, control: Control) -> bool:
    if task.act in TOGGLE_ACTS:
        return control.is_toggle and same(task.target or task.kind, control.label)
    if control.is_pressable:
        return task.act == "fill" and not task.target and not task.widget and task.value == control.label
    if control.is_field:
        return same(task.target, control.label) and not task.implied
    is_choice = control.option is not None or control.is_toggle
    return (
        is_choice
        and same(task.value, control.label)
        and (not task.target or same(task.target, control.owner))
    )


def _obvious_fields(episode: Episode, task: Task, among: Sequence[Control]) -> list[Control]:
    """Where a value must go although no label says so."""
    if task.act not in VALUE_ACTS:
        return []
    fields = [c for c in among if c.is_field and c.element.state == "ready" and not c.element.secret]
    if roles := lexicon.roles_of(fold(task.widget)):
        fields = [c for c in fields if c.element.role in roles] or fields
    is_only_place = task.act == "fill" and (not task.target or episode.form is not None)
    fields = [c for c in fields if not is_search_box(c)] or (fields if is_only_place else [])
    long = [c for c in fields if c.element.input_type in ("textarea", "rich", "code")]
    empty = [c for c in fields if not c.element.value]
    underway = bool(episode.unsaved or episode.done)
    if task.act == "set" and episode.subject and episode.situation.history:
        # On a record's form, the new value replaces its name, or the one value of the same shape.
        shape = shape_of(task.value)
        shaped = [c for c in fields if c.element.value and shape_of(c.element.value) == shape]
        if shape == "text":
            shaped = [
                c
                for c in shaped
                if fuzz.ratio(task.value, c.element.value or "") > 60
                and same(episode.subject, c.element.value or "")
            ]
        if len(shaped) == 1 and (shape == "text" or not task.target):
            return shaped
        # A list takes only its own options, so trying one on the record's form can't enter a wrong value.
        lists = [c for c in among if c.is_select and c.element.state == "ready" and not c.element.options]
        is_its_form = any(same(episode.subject, c.element.value or "") for c in fields)
        if lists and is_its_form and shape == "text" and not renames(episode, task):
            return lists
    if task.implied:
        return [c for c in empty if c not in long][:1] or empty[:1]
    if task.act in ("post", "append"):
        addressed = [c for c in empty if c not in long] if task.target == "to" else []
        alike = episode.reader.meaning.alike
        is_other = task.act == "append" and any(
            task.target and c.element.name and alike(task.target, c.label) < _RELATED for c in long
        )
        return addressed[:1] or (long if len(long) == 1 and not is_other else [])
    if (not task.target or fold(task.target) in lexicon.EVERY) and (task.act == "fill" or underway):
        return long if len(long) == 1 and underway else empty[:1] or fields[:1]
    # A label that is on the page and means something else is a reason to look elsewhere.
    unnamed = [c for c in fields if not c.element.name]
    is_lone = len(fields) == 1 and not any(c.is_select and not c.is_field for c in among)
    if task.act == "fill" and is_lone and (unnamed or underway or task.widget):
        return fields
    return unnamed if len(unnamed) == 1 and (underway or task.act == "fill") else []
