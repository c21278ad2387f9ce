"""One value that a form takes in parts: a date as day, month and year, a name in halves, a list as tags."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.tasks import Task
from tabhand.language.wordlists import WORDS
from tabhand.page.dates import as_date, months_of, writes_day_first
from tabhand.page.options import option_named
from tabhand.protocol.actions import Action
from tabhand.text.words import fold, words

_DATE_PARTS = {
    "day": {"day", "dd", "tag", "tt", "dia", "jour", "jj", "日"},
    "month": {"month", "mm", "monat", "mes", "mois", "月"},
    "year": {"year", "yyyy", "jahr", "jjjj", "ano", "annee", "aaaa", "年"},
}
_HALVES = (r"(first|given) ?name|forename|vorname|prenom", r"(last|family) ?name|surname|nachname")
_NAMES_A_HALF = re.compile(r"first|last|given|family|sur|fore|vor|nach|prenom|apellido|姓$")
_BETWEEN = re.compile(rf"[,，、]|(?<= )(?:{'|'.join(WORDS['conjunction'])})(?= )")
DateGroup = dict[str, Control]


def _date_part(control: Control, language: str) -> str:
    """A list shows by its options which part it is, and a box by its name."""
    element = control.element
    labels = [fold(option.label).rstrip(".") for option in element.options]
    numbers = {int(label) for label in labels if label.isdecimal()}
    months = {months_of(language).numbers.get(label) for label in labels} - {None}
    if len(months) == 12 or numbers == set(range(1, 13)):
        return "month"
    if numbers and (max(numbers) in range(28, 32) or min(numbers) > 1800):
        return "day" if max(numbers) < 32 else "year"
    said = set(words(f"{element.name} {element.placeholder} {element.autocomplete} {element.hint}"))
    named = [part for part, names in _DATE_PARTS.items() if said & names]
    return named[0] if len(named) == 1 else ""


def date_groups(view: View) -> Iterator[DateGroup]:
    """Each three neighbouring controls that are a day, a month and a year, in any order."""
    holders = [c for c in view.controls if c.is_field or c.is_select]
    parts = [_date_part(control, view.page.language) for control in holders]
    at = 0
    while at + 3 <= len(holders):
        is_group = set(parts[at : at + 3]) == _DATE_PARTS.keys()
        if is_group:
            yield dict(zip(parts[at : at + 3], holders[at : at + 3], strict=True))
        at += 3 if is_group else 1


def date_in_three(value: str, group: DateGroup, view: View) -> list[Action] | None:
    """Only those that change something. None if a list lacks its part."""
    language = view.page.language
    if not (iso := as_date(value, date.today(), writes_day_first(language))):
        return None
    day, actions = date.fromisoformat(iso), []
    # The days on offer may depend on the other two.
    for part in ("year", "month", "day"):
        element, number = group[part].element, getattr(day, part)
        names = [str(number)]
        if part == "month":
            names += [name for name, at in months_of(language).numbers.items() if at == number]
        labels = [option.label for option in element.options]
        found = (option_named(name, labels, language) for name in names)
        if (text := next(filter(None, found), None) if labels else f"{number:02}") is None:
            return None
        if (element.value or "").lstrip("0") != text.lstrip("0"):
            operation = "select" if group[part].is_select else "type"
            actions.append(
                Action.model_validate({"operation": operation, "index": element.index, "value": text})
            )
    return actions


def as_tags(task: Task, field: Control) -> list[Action] | None:
    """A list, for a field that takes several values, unless it is quoted or one option's name."""
    element = field.element
    parts = [part.strip() for part in _BETWEEN.split(task.value) if part.strip()]
    if not (field.is_field and element.multiple) or len(parts) < 2 or task.literal_value:
        return None
    if option_named(task.value, [option.label for option in element.options]):
        return None
    return [Action(operation="type", index=element.index, value=part) for part in parts]


def name_in_two(task: Task, best: Control, among: Sequence[Control]) -> list[Action] | None:
    """A whole name, for a form that keeps the first and the last apart."""
    given, _, family = task.value.rpartition(" ")
    first, last = (
        next((c for c in among if c.is_field and re.match(pattern, fold(c.label))), None)
        for pattern in _HALVES
    )
    if not (given and first and last) or _NAMES_A_HALF.search(fold(task.target)):
        return None
    if best.element not in (first.element, last.element):
        return None
    return [
        Action(operation="type", index=first.element.index, value=given),
        Action(operation="type", index=last.element.index, value=family),
    ]
