"""Keeps a page's own command for every row, such as "Delete all", from serving a task about some of them."""

import re

from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.tasks import Task
from tabhand.language.kinds import is_generic, names_list
from tabhand.models.meaning import Meaning
from tabhand.sitemap.places import SIDES
from tabhand.text import lexicon
from tabhand.text.words import content, coverage, fold, words

_EMPTIES = re.compile(r"(empty|purge|wipe|leeren|vaciar|vider)\b")
_DESTROYS = re.compile(r"delet|remov|trash|archiv|discard|erase|losch|elimin|borr|supprim|删除")


def overreaches(task: Task, control: Control, view: View, meaning: Meaning) -> bool:
    label = fold(control.label)
    for_all = _EMPTIES.match(label) or (lexicon.EVERY & set(words(label)) and len(words(label)) > 1)
    if task.act != "do" or not for_all or not view.page.rows or control.element.dialog is not None:
        return False
    if task.exceptions:
        return True
    named = content(" ".join((task.target, task.kind, task.record, task.value, task.place, task.ordinal)))
    verb = content(task.target)[:1]
    narrowing = [
        word
        for word in named
        if word not in (*verb, *lexicon.EVERY) and not coverage(word, label) and not is_generic(word, meaning)
    ]
    # A command beside the content is the whole site's, whichever list is showing.
    if control.element.landmark not in set(SIDES) - {"toolbar"}:
        titles = [*view.page.headings[:1], view.page.title, control.element.section, control.element.group]
        narrowing = [word for word in narrowing if not names_list(word, list(filter(None, titles)), meaning)]
    if _DESTROYS.search(label) or _EMPTIES.match(label):
        return bool(narrowing)
    rows = view.page.rows
    return any(0 < sum(coverage(word, row.text) == 1 for row in rows) < len(rows) for word in narrowing)
