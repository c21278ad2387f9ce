"""Values that the user asks to have copied from this page, in place of giving them."""

import re
from collections.abc import Sequence

from tabhand.decision.builtin.controls import View
from tabhand.decision.builtin.tasks import Task
from tabhand.text.lexicon import position_of, roles_of
from tabhand.text.words import coverage, fold, same

_PRONOUNS = ("it", "that", "this", "them")
_TAKES = re.compile(r"\b(copy|find|take)\b")


def is_pronoun(task: Task) -> bool:
    return not task.literal_value and task.value in _PRONOUNS


def is_source(task: Task, following: Task | None) -> bool:
    """It says only where the next step's value stands."""
    return bool(following and is_pronoun(following) and _TAKES.search(fold(task.text)))


def copied(task: Task, earlier: Sequence[Task], view: View) -> tuple[str, str] | None:
    """The text, and the node of the field that it was read from, if it was."""
    if asked := re.search(r"\bvalue of (?:the )?(.+?) (?:in|into|to|as)\b", task.text):
        for line in view.page.text.splitlines():
            label, *rest = re.split(r"\t|: ", line, maxsplit=1)
            if rest and same(label, asked[1]):
                return rest[0].strip(), ""
    if not earlier or not is_source(earlier[-1], task):
        return None
    source = fold(earlier[-1].text)
    fields = [c for c in view.controls if c.is_field and c.element.value and not c.element.secret]
    named = [c for c in fields if c.element.name and coverage(c.label, source) == 1]
    if not (fields := named or (fields if "textbox" in roles_of(source) else [])):
        return None
    word = re.search(r"(\w+) word\b", source)
    number = position_of(fold(earlier[-1].ordinal)) if not word else None
    if (number is None and len(fields) > 1) or abs(number or 1) > len(fields):
        return None
    field = fields[number - (number > 0) if number else 0].element
    text = field.value or ""
    if word and (place := position_of(word[1])) and abs(place) <= len(text.split()):
        text = text.split()[place - (place > 0)].strip(".,;:!?")
    return text, field.node
