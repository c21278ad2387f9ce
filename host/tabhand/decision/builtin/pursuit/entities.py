"""What a goal can name on a page: a row, a lone control, or the page itself."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass

from tabhand.decision.builtin.controls import Control, View, url_words
from tabhand.decision.builtin.pursuit.explorer import shares_line
from tabhand.decision.builtin.tasks import Task
from tabhand.models.meaning import Meaning
from tabhand.protocol.table import Row
from tabhand.sitemap.places import SIDES
from tabhand.text.lexicon import roles_of
from tabhand.text.words import content, coverage, fold, words


@dataclass(frozen=True, eq=False)
class Entity:
    title: str
    text: str
    controls: tuple[Control, ...] = ()
    """Those in its row or on its line. None for the page itself."""
    anchor: Control | None = None
    """What opens it."""
    row: Row | None = None
    is_page: bool = False

    @property
    def is_furniture(self) -> bool:
        """Part of the site itself, such as a menu's item, rather than one of its records."""
        anchor = self.anchor.element if self.anchor else None
        return (
            anchor is not None
            and (anchor.landmark in SIDES or anchor.state != "ready" or anchor.submits)
            and not (self.row and self.row.cells)
        )

    @property
    def box(self) -> Control | None:
        # A row that can be clicked as a whole may mirror the state of its own box.
        boxes = (control for control in self.controls if control.is_toggle)
        return min(boxes, key=lambda control: control.element.role == "clickable", default=None)


def is_search_box(control: Control) -> bool:
    element = control.element
    said = fold(f"{control.label} {element.hint} {element.placeholder}")
    named = re.search(r"search|such|busca|recherch|搜索|\bfind\b|\bfilter\b|\bquery\b", said)
    return (
        control.is_field
        and not element.secret
        and bool(element.role == "searchbox" or element.landmark == "search" or named)
    )


def rows_of(view: View, phrase: str = "") -> list[Entity]:
    by_row: dict[int, list[Control]] = defaultdict(list)
    for control in view.controls:
        if control.row:
            by_row[control.row.id].append(control)
    repeats: dict[str, set[int]] = defaultdict(set)
    for number, controls in by_row.items():
        for control in controls:
            repeats[control.label].add(number)
    entities = []
    for number, row in view.rows.items():
        controls = by_row.get(number, [])

        def merit(control: Control) -> tuple[object, ...]:
            unique = len(repeats[control.label]) == 1
            names = coverage(phrase, control.label)
            leads = bool(control.element.href) or control.element.role in (
                "clickable",
                "row",
                "treeitem",
                "option",
            )
            wordy = any(word.isalpha() for word in words(control.label))
            return (
                control.element.state == "ready",
                names >= 0.5 and (control.element.role != "clickable" or not control.element.column),
                bool(control.element.href) or not control.element.column,
                unique,
                leads,
                wordy,
                -control.element.index,
            )

        # A record's own title may read like a command: "Remove the old logo".
        own_names = (c for c in controls if len(repeats[c.label]) == 1 and len(words(c.label)) > 1)
        titles = [c for c in own_names if c.element.href or coverage(row.text, c.label) > 0.5]
        anchors = (
            c for c in controls if c.is_pressable and (c.element.risk != "consequential" or c in titles)
        )
        anchor = max(anchors, key=merit, default=None)
        own = anchor and len(repeats[anchor.label]) == 1 and coverage(anchor.label, row.text) > 0.5
        values = " ".join(c.element.value or "" for c in controls if c.is_field)
        title = anchor.label if anchor and own else row.text
        entities.append(Entity(title[:120], f"{row.text} {title} {values}", tuple(controls), anchor, row))
    return entities


def _item_of(entity: Entity, phrase: str) -> Entity:
    """A card may hold a list of its own. The card's buttons do nothing to an item of that list."""
    named = [c for c in entity.controls if c.element.box and coverage(phrase, c.label) == 1]
    if (
        not named
        or not entity.row
        or entity.row.cells
        or coverage(phrase, entity.row.text[: len(phrase) + 8])
    ):
        return entity
    item = min(named, key=lambda c: len(c.label))
    edge = item.element.role, item.element.box and item.element.box[0]
    column = [c for c in entity.controls if (c.element.role, c.element.box and c.element.box[0]) == edge]
    is_listed = len(column) > 2 and all(
        sum(shares_line(c, other) for other in entity.controls) == 1 for c in column
    )
    return Entity(item.label, item.label, (item,), item) if is_listed else entity


def entities_of(view: View, phrase: str) -> list[Entity]:
    entities = [_item_of(entity, phrase) for entity in rows_of(view, phrase)]
    lone = [
        c for c in view.controls if c.row is None and c.option is None and (c.is_pressable or c.is_toggle)
    ]
    lone = [control for control in lone if not control.element.in_header]  # those sort
    for control in {(c.label, c.element.href, c.element.state): c for c in reversed(lone)}.values():
        near = (
            (c for c in lone if c is not control and shares_line(c, control))
            if coverage(phrase, control.label)
            else ()
        )
        entities.append(Entity(control.label, control.label, (control, *near), control))
    return entities + _page_itself(view, phrase)


def _page_itself(view: View, phrase: str) -> list[Entity]:
    fields = [control for control in view.controls if control.is_field and control.row is None]
    if any(is_search_box(c) and coverage(phrase, c.element.value or "") > 0.5 for c in fields):
        return []  # a page of results bears the name of what was searched for
    page = view.page
    names = [h for h in page.headings[:3] if not any(h in row.text for row in page.rows)]
    names += [re.split(r" [-–|·] ", page.title)[0], view.dialog or ""]
    names += [c.element.value or "" for c in fields if not is_search_box(c) and c.element.state == "ready"][
        :4
    ]
    return [Entity(name, name, is_page=True) for name in dict.fromkeys(names) if 0 < len(name) < 120]


def is_of_kind(kind: str, texts: list[str], meaning: Meaning) -> bool:
    texts = [text for text in texts if text]
    # Of several words the last is the kind: a billing role is no part of billing.
    head = content(kind)[-1] if len(content(kind)) > 1 and kind.isascii() else kind
    return any(coverage(head, text) >= 0.5 for text in texts) or any(
        meaning.alike(kind, t) > 0.55 for t in texts
    )


def page_kinds(view: View) -> list[str]:
    page = view.page
    current = [c.label for c in view.controls if c.is_pressable and c.is_chosen][:3]
    return [*re.split(r" [-–|·] ", page.title)[:2], *page.headings[:2], url_words(page.url), *current]


def lineup(task: Task, view: View, meaning: Meaning) -> list[Entity]:
    """The things among which an ordinal counts."""
    roles = roles_of(fold(task.widget or task.kind))
    widgets = [
        c
        for c in view.controls
        if c.option is None and c.element.role in roles and c.element.state == "ready"
    ]
    if widgets and roles != {"combobox", "listbox"}:
        named = [c for c in widgets if coverage(task.target or task.record, c.label) == 1]
        return [Entity(c.label, c.label, (c,), c) for c in named or widgets]
    groups: dict[object, list[Entity]] = defaultdict(list)
    for entity in rows_of(view):
        if entity.row and any(c.element.state == "ready" for c in entity.controls):
            groups[entity.row.group, len(words(entity.text)) > 0].append(entity)
    for control in view.controls:
        if (
            control.row is None
            and control.element.state == "ready"
            and control.element.role in ("tab", "treeitem", "radio")
        ):
            top = control.element.box[1] // 20 if control.element.box and control.element.role == "tab" else 0
            groups[control.element.role, control.owner, top].append(
                Entity(control.label, control.label, (control,), control)
            )
    if not groups:
        links = [
            c
            for c in view.controls
            if c.is_pressable and c.element.role == "link" and c.element.landmark not in SIDES
        ]
        return [Entity(c.label, c.label, (c,), c) for c in links if len(c.label) > 2]
    merged = _merged(list(groups.values()))
    if task.record:
        merged = [[t for t in group if coverage(task.record, t.text) >= 0.7] for group in merged]
    return max(merged, key=lambda group: _prominence(group, task.kind, meaning))


def _merged(groups: list[list[Entity]]) -> list[list[Entity]]:
    """A table that is cut into parts by subheadings is one list."""
    merged: dict[object, list[Entity]] = {}
    for number, group in enumerate(groups):
        row = group[0].row
        merged.setdefault(tuple(row.cells) if row and len(row.cells) > 1 else number, []).extend(group)
    return list(merged.values())


def _prominence(group: list[Entity], kind: str, meaning: Meaning) -> float:
    if not group:
        return 0
    first = group[0].anchor or group[0].controls[0]
    element = first.element
    size = math.sqrt(sum(min(len(entity.text), 120) for entity in group[:12]))
    hints = [first.hint, element.section, element.group, element.column, element.role]
    return (
        size
        * (0.3 if element.landmark in SIDES else 1)
        * (3 if kind and is_of_kind(kind, hints, meaning) else 1)
    )
