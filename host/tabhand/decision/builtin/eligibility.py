"""Which controls could serve a task at all. The scorer chooses among these."""

import re
from urllib.parse import urlsplit

from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.tasks import VALUE_ACTS, Task
from tabhand.execute import cues
from tabhand.protocol.table import Element
from tabhand.text.lexicon import MAKES, roles_of
from tabhand.text.values import shape_of
from tabhand.text.words import coverage, fold, reverses, same

_GESTURES = ("double", "hover", "drag")
_FILE = re.compile(r"\.(zip|gz|bz2|pdf|csv|xml|rss|atom|ics|json|txt|png|jpe?g|svg)$")


def serving(task: Task, view: View) -> list[Control]:
    return [control for control in view.controls if _serves(task, control)]


def _serves(task: Task, control: Control) -> bool:
    element = control.element
    if not (
        element.secret
        or task.act in _GESTURES
        or {"click", "type", "select", "upload"} & set(element.operations)
    ):
        return False
    if task.act == "search":
        is_line = element.input_type not in ("textarea", "rich", "code") or element.is_search
        return control.is_field and not element.secret and is_line
    if task.act == "filter" and element.in_header and (element.href or _only_sorts(element)):
        return False  # that sorts
    if task.act == "upload":
        return "upload" in element.operations
    if task.act in ("post", "append"):
        return control.is_field
    if task.act in VALUE_ACTS or (task.act == "filter" and task.value):
        if control.is_pressable and element.href and task.target and task.act != "filter":
            return same(task.value, control.label) and bool(control.owner)
        if control.is_pressable:
            needed = 0.5 if shape_of(task.value) not in ("url", "email") else 0.99
            return coverage(task.value, control.label) > needed or (
                element.state == "collapsed" and not element.href
            )
        if control.is_select and not control.is_field:
            # A native select's options are all there, and each stands for itself.
            is_native = element.input_type == "select" and element.expanded is None
            return not (is_native and element.options and task.value)
        return "upload" not in element.operations
    if control.is_field or control.is_select:
        named = element.role in roles_of(fold(task.widget)) or coverage(task.target, control.label) == 1
        return task.act in ("open", "do", "double", "hover") and named
    if task.act in ("check", "uncheck") and control.is_pressable:
        return coverage(task.target or task.record, control.label) > 0.5
    if task.act == "open" and element.state == "collapsed" and control.owner == "English":
        return coverage(control.label, task.text) > 0  # a menu of languages holds no pages
    if task.act == "open" and element.risk == "consequential" and cues.removes(control.label):
        return cues.removes(task.text)
    if task.act == "create" and fold(control.label).startswith("add to "):
        return False
    if (
        task.act == "off"
        and element.href
        and same(task.target, control.label)
        and not reverses(control.label)
    ):
        return False  # a link that shows the state does not end it
    if task.act == "create" and control.row and element.href and not MAKES.search(fold(control.full_name)):
        return element.landmark != "main"
    return task.act not in ("create", "submit") or not control.is_toggle


def _only_sorts(header: Element) -> bool:
    """Or hides its column."""
    is_in_column_menu = header.checked is not None and header.state != "ready" and not header.column
    return is_in_column_menu or (header.expanded is None and same(header.name, header.column))


def sending(task: Task, view: View, field: Element | None) -> list[Control]:
    """What could store the form that `field` is in: a button of another form only if the goal names it."""

    def may_send(control: Control) -> bool:
        element, named = control.element, coverage(task.target, control.label)
        shares_dialog = element.dialog is not None and (field is None or field.dialog == element.dialog)
        is_button = not element.href or element.primary or shares_dialog or named > 0.5
        is_foreign = field is not None and view.is_apart(element, field)
        is_behind = field is not None and field.dialog is not None and element.dialog is None
        return control.is_pressable and is_button and (not (is_foreign or is_behind) or named == 1)

    return list(filter(may_send, view.controls))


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
