"""Which controls could serve a task at all. The scorer chooses among these."""

import re
from urllib.parse import urlsplit

from tabhand.decision.builtin.controls import Control, View
from tabhand.goals.lexicon import roles_of
from tabhand.goals.tasks import VALUE_ACTS, Task
from tabhand.goals.words import coverage, fold

_FILE = re.compile(r"\.(zip|gz|bz2|pdf|csv|xml|rss|atom|ics|json|txt|png|jpe?g|svg)$")


def serving(task: Task, view: View) -> list[Control]:
    return [control for control in view.controls if _serves(task, control)]


def _serves(task: Task, control: Control) -> bool:
    element = control.element
    if task.act == "search":
        return (
            control.is_field and not element.secret and element.input_type not in ("textarea", "rich", "code")
        )
    if task.act == "filter" and element.in_header and element.href:
        return False  # that sorts
    if task.act == "upload":
        return "upload" in element.operations
    if task.act in ("post", "append"):
        return control.is_field
    if task.act in VALUE_ACTS or (task.act == "filter" and task.value):
        if control.is_pressable:
            return coverage(task.value, control.label) > 0.5 or (
                element.state == "collapsed" and not element.href
            )
        if control.is_select and not control.is_field:
            # A native select's options are all there, and each stands for itself.
            return element.input_type != "select" or not element.options or not task.value
        return "upload" not in element.operations
    if control.is_field or control.is_select:
        named = element.role in roles_of(fold(task.widget)) or coverage(task.target, control.label) == 1
        return task.act in ("open", "do", "double", "hover") and named
    if task.act in ("check", "uncheck") and control.is_pressable:
        return coverage(task.target or task.record, control.label) > 0.5
    return task.act not in ("create", "submit") or not control.is_toggle


def leading(view: View) -> list[Control]:
    """What may be tried while looking for the way: nothing that submits, and nothing off the site."""
    site = urlsplit(view.page.url).netloc
    controls = []
    for control in view.controls:
        element, address = control.element, urlsplit(control.element.href)
        if not control.is_pressable or (element.submits and element.form_method != "get") or element.expanded:
            continue
        if element.href and (
            address.netloc not in ("", site) or address.scheme == "mailto" or _FILE.search(address.path)
        ):
            continue
        if element.href != view.page.url and not (element.selected and element.role == "tab"):
            controls.append(control)
    return controls
