"""Whether a control suits a value at all, however well its label fits."""

import re

from rapidfuzz import fuzz

from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.entries import shifting
from tabhand.decision.builtin.pursuit.episode import Episode
from tabhand.decision.builtin.tasks import VALUE_ACTS, Task
from tabhand.text import lexicon
from tabhand.text.values import shape_of
from tabhand.text.words import content, coverage, fold

_NAMED = re.compile(r"name|title|label|subject|heading")


_NAMING = re.compile(
    r"^(re)?(call|nam|titl|spel)(e|ed|led|l|ls|t)?\b(?! ?\w*name)"
    r"|renom|benenn|heiss|llamar|appeler|重命名|改名"
)


def means(episode: Episode, value: str, label: str) -> bool:
    if (
        not value
        or fold(value) in lexicon.YES | lexicon.NO
        or coverage(value, label)
        or coverage(label, value)
    ):
        return True
    return (
        shape_of(value) != "text"
        or fuzz.ratio(fold(value), fold(label)) > 70
        or episode.reader.meaning.alike(value, label) > 0.35
    )


def renames(episode: Episode, task: Task) -> bool:
    if task.act != "set" or len(content(task.target)) > 2:
        return False
    return (
        bool(_NAMING.search(fold(task.target))) or episode.reader.meaning.alike(task.target, "rename") > 0.7
    )


def could_hold(episode: Episode, task: Task, control: Control) -> bool:
    """Whether the value is of a sort that the control takes, however well its label fits."""
    value, element = task.value, control.element
    if not value or task.act not in VALUE_ACTS:
        return True
    if task.sign:
        return shifting(task, control, episode.view) is not None and not _only_narrows(episode, control)
    if task.act == "set" and _only_narrows(episode, control):
        return False
    if control.option is not None and fold(value) not in lexicon.YES | lexicon.NO:
        return bool(coverage(value, control.label)) or coverage(control.label, task.target) < 1
    if control.is_field and episode.subject and renames(episode, task):
        return bool(
            coverage(episode.subject, element.value or "") or _NAMED.search(fold(control.label))
        ) and element.input_type not in ("textarea", "rich", "code")
    if not control.is_field or control.is_select or coverage(task.target, control.label):
        return True
    is_long = element.input_type in ("textarea", "rich", "code")
    names_a_choice = not task.literal_value and task.act == "set" and value.startswith(("the ", "my "))
    return not (names_a_choice or (is_long and renames(episode, task)))


def _only_narrows(episode: Episode, control: Control) -> bool:
    """A field of a list's filter has the names of a record's fields, and changes no record."""
    element = control.element
    if element.form_method != "get" or not (episode.subject or episode.view.rows):
        return False
    buttons = (c.label for c in episode.view.in_form(element.form) if c.element.submits)
    return any(re.search(r"filter|search|^show|^go$", fold(label)) for label in buttons)


def takes_several(control: Control, task: Task, earlier: Task) -> bool:
    again = task.text == earlier.text and not task.implied
    return control.element.multiple or (again and (not control.is_field or bool(task.listed and task.target)))


def may_search(task: Task, control: Control) -> bool:
    """A value for a record doesn't belong in the site's search box."""
    return (task.act in ("fill", "filter") and not task.implied) or coverage(
        task.target, control.label + " " + control.hint
    ) > 0
