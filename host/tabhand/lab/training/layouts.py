"""Lays each state of an outlined app out as the table that the extension would give for it."""

import re
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from tabhand.decision.builtin.controls import View
from tabhand.lab.training.outlines import Node
from tabhand.protocol.table import Element, Option, Page, Row

_ORIGIN = "https://app.test"
_PEOPLE = ("Sam Okafor", "admin", "JD", "lee@example.test", "Avatar", "User menu", "")
_OPENERS = ("link", "tab", "menu", "button", "page")


def is_state(node: Node) -> bool:
    return node.role in ("app", "link", "page", "tab") or (node.role in _OPENERS and bool(node.children))


def state_before(node: Node) -> Node:
    """The state that shows it."""
    return next(filter(is_state, reversed(node.path[:-1])))


def _address(node: Node, record: int = 1) -> str:
    pages = (part for part in node.path if part.role in ("link", "page"))
    return _ORIGIN + "".join(f"/{re.sub(r'[^a-z]+', '-', p.label.lower()) or record}" for p in pages)


@dataclass(frozen=True)
class Layout:
    view: View
    indices: dict[Node, list[int]]
    """The elements that each node became. One in a list's rows becomes several."""


class _Painter:
    """Apps differ in how well they mark things up, so each draws its habits once."""

    def __init__(self, state: Node) -> None:
        habit = Random(state.path[0].label).random
        self.has_forms, self.marks_primary, self.marks_menus = habit() < 0.5, habit() < 0.6, habit() < 0.7
        self.keeps_menus, self.has_landmarks, self.has_addresses = (
            habit() < 0.15,
            habit() < 0.8,
            habit() < 0.85,
        )
        self.saves_on_top, self.has_titles, self.has_drawers = habit() < 0.2, habit() < 0.75, habit() < 0.25
        self.person = _PEOPLE[int(habit() * len(_PEOPLE))] if habit() < 0.5 else None
        self.state, self.path = state, state.path
        self.page = next(node for node in reversed(self.path) if node.role in ("app", "link", "page"))
        self.opened = self.path[self.path.index(self.page) + 1 :]
        self.elements: list[Element] = []
        self.rows: list[Row] = []
        self.indices: dict[Node, list[int]] = {}

    def paint(self) -> Layout:
        dialog = next((node for node in reversed(self.opened) if node.role == "button"), None)
        heading = self._name(self.page) if self.page.parent else "Home"
        if dialog is None or self.has_drawers:
            for node in self.path[: self.path.index(self.page)]:
                for child in _frame(node):
                    self._draw(child, {"landmark": self._side(child)})
            for child in self.page.children:
                side = {"landmark": self._side(child)} if self.page.role == "app" else {}
                self._draw(child, {"landmark": "main" * self.has_landmarks, "section": heading, **side})
        if dialog:
            is_question = any(child.role == "confirm" for child in dialog.children)
            title = f"{dialog.label}{'?' * is_question}" * self.has_titles
            self._all(dialog, {"section": title} if self.has_drawers else {"dialog": title, "section": title})
        title, headings = (heading, [heading]) if self.has_titles else ("App", [])
        page = Page(
            table="",
            url=_address(self.page),
            title=title,
            headings=headings,
            elements=self.elements,
            rows=self.rows,
        )
        return Layout(View(page), self.indices)

    def _side(self, node: Node) -> str:
        return ("navigation" if node.role in ("link", "section") else "header") * self.has_landmarks

    def _name(self, node: Node) -> str:
        if node.role == "page" and node.parent and node.parent.options:
            return node.parent.options[0].split(",")[0]
        is_avatar = node.role == "menu" and re.search(r"(?i)account|avatar|profile|user", node.label)
        return self.person if is_avatar and len(node.path) == 2 and self.person is not None else node.label

    def _all(self, parent: Node, around: dict[str, Any]) -> None:
        children = parent.children
        for child in sorted(children, key=lambda c: c.role != "save") if self.saves_on_top else children:
            self._draw(child, around)

    def _add(
        self, node: Node, around: dict[str, Any], role: str, operation: str = "click", **own: Any
    ) -> int:
        index = len(self.elements) + 1
        fields = {"name": self._name(node), "description": node.help, "node": str(index), **around, **own}
        self.elements.append(
            Element.model_validate({"index": index, "role": role, "operations": [operation], **fields})
        )
        self.indices.setdefault(node, []).append(index)
        return index

    def _draw(self, node: Node, around: dict[str, Any]) -> None:
        siblings, is_open = node.parent.children if node.parent else [], node in self.opened
        if (
            self.has_forms
            and node.role not in ("link", "tab", "rows")
            and any(s.role == "save" for s in siblings)
        ):
            around = {**around, "form": id(node.parent) % 9973, "form_method": "post"}
        match node.role:
            case "section":
                self._all(node, {**around, "section": node.label})
            case "rows":
                self._list(node, around)
            case "link" if self.has_addresses:
                self._add(node, around, "link", href=_address(node), selected=node in self.path or None)
            case "link":
                self._add(node, around, "clickable")
            case "tab":
                tabs = [sibling for sibling in siblings if sibling.role == "tab"]
                is_shown = node is next((tab for tab in tabs if tab in self.opened), tabs[0])
                self._add(node, around, "tab", selected=is_shown)
                if is_shown:
                    self._all(node, around)
            case "menu":
                is_open &= around.get("row") in (None, 1)
                index = self._add(node, around, "button", expanded=is_open if self.marks_menus else None)
                if is_open:
                    self._all(node, {"landmark": "menu", "group": self._name(node) * self.marks_menus})
                elif self.keeps_menus:
                    self._all(node, {**around, "state": "collapsed", "opener": index})
            case "field" | "text" | "search":
                is_new = any(goal.startswith("{fill") for goal, _ in node.goals) or node.role == "search"
                value = "" if is_new or len(node.label) % 3 == 0 else "old value"
                kind = {"field": "text", "text": "textarea", "search": "search"}[node.role]
                role = "searchbox" if node.role == "search" and self.has_landmarks else "textbox"
                self._add(node, around, role, "type", value=value, input_type=kind)
            case "select":
                # A custom list has no options until it is opened.
                options = [Option(label=label, selected=not n) for n, label in enumerate(node.options)]
                own = {"options": options, "input_type": "select"} if self.has_forms else {"expanded": False}
                self._add(node, around, "combobox", "select", **own)
            case "switch" | "check":
                role = "switch" if node.role == "switch" else "checkbox"
                self._add(node, around, role, checked=len(node.label) % 2 == 0)
            case "save" | "confirm":
                submits = "form" in around
                self._add(node, around, "button", submits=submits, primary=self.marks_primary or submits)
            case "button":
                self._add(node, around, "menuitem" if around.get("landmark") == "menu" else "button")

    def _list(self, node: Node, around: dict[str, Any]) -> None:
        for position, record in enumerate(node.options, 1):
            title, *cells = record.split(", ")
            number = len(self.rows) + 1
            named = dict(zip(("Name", "Status", "Owner"), (title, *cells), strict=False))
            self.rows.append(
                Row(
                    id=number,
                    group=id(node),
                    position=position,
                    count=len(node.options),
                    text=record,
                    cells=named,
                )
            )
            for child in node.children:
                if child.role == "page":
                    self._add(
                        child, {**around, "row": number}, "link", name=title, href=_address(child, number)
                    )
                else:
                    self._draw(child, {**around, "row": number})


def _frame(node: Node) -> list[Node]:
    """What stays in sight on the pages beneath a node."""
    return [
        child
        for child in node.children
        if node.role == "app" or (child.role == "link" and node.role != "menu")
    ]


@cache
def layout_of(state: Node) -> Layout:
    return _Painter(state).paint()
