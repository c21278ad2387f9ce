"""Whether a control suits a value at all, however well its label fits."""

import re

from rapidfuzz.distance import OSA

from tabhand.decision.builtin.controls import Control
from tabhand.decision.builtin.pursuit.entries import shifting
from tabhand.decision.builtin.pursuit.episode import Episode
from tabhand.decision.builtin.tasks import VALUE_ACTS, Task
from tabhand.page.options import is_proper_name
from tabhand.text import lexicon
from tabhand.text.words import content, coverage, fold

# A value that the list lacks is about as like several of its options: "purple" is like every colour.
# On two dozen such lists, missing words led the next option by under 0.1, and missing names by under 0.3.
_LEAD, _NAME_LEAD = 0.1, 0.3
_RIVALS = 30
_NAMED = re.compile(r"name|title|label|subject|heading")


_NAMING = re.compile(
    r"^(re)?(call|nam|titl|spel)(e|ed|led|l|ls|t)?\b(?! ?\w*name)"
    r"|renom|benenn|heiss|llamar|appeler|重命名|改名"
)


def means(episode: Episode, task: Task, option: Control) -> bool:
    """Whether an option that does not bear the value's name may stand for it: "High" for "urgent"."""
    value, label, reader = task.value, option.label, episode.reader
    if not value or fold(value) in lexicon.YES | lexicon.NO | lexicon.SELF:
        return True
    numbers, theirs = (set(re.findall(r"\d+", text)) for text in (value, label))
    if numbers and theirs:
        return numbers <= theirs or theirs <= numbers
    others = [each.label for each in option.element.options if each.label != label]
    if is_proper_name(value):
        return coverage(value, label) == 1 and fold(label).startswith(fold(value))
    if coverage(value, label) == 1 or (len(value) > 4 and OSA.distance(fold(value), fold(label)) < 2):
        return True
    # In other languages, a capital or an unknown word is no sign of a name.
    is_name = value.istitle() or not all(map(reader.meaning.is_word, content(value)))
    if coverage(label, value) == 1:
        return not value.istitle()
    reader.meaning.learn([value, label, *others[:_RIVALS]])
    own = reader.meaning.alike(value, label)
    rival = max((reader.meaning.alike(value, other) for other in others[:_RIVALS]), default=0)
    return own > 0.35 and own - rival > (_NAME_LEAD if is_name and reader.is_english else _LEAD)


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
    if task.manner.chooses and task.widget == "menu" and control.is_field and not control.is_select:
        return False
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
    """A value for a record doesn't belong in the site's search box, and nothing is chosen there."""
    if task.act == "fill" and task.manner.chooses and not task.target and control.element.role != "combobox":
        return False
    return (task.act in ("fill", "filter") and not task.implied) or coverage(
        task.target, control.label + " " + control.hint
    ) > 0
