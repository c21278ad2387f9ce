"""Reads the invented apps of fixtures/training/outlines. Its README gives the format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tabhand.lab.markup import entries

_OPENERS = ("link", "tab", "menu", "button", "rows", "page", "section")
_ROLES = (*_OPENERS, "field", "text", "search", "select", "switch", "check", "save", "confirm")


@dataclass(eq=False)
class Node:
    role: str
    label: str
    help: str = ""
    options: tuple[str, ...] = ()
    """A select's options, or a list's records."""
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    goals: list[tuple[str, str]] = field(default_factory=list)
    """Each with the option that it wants, if any."""

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def path(self) -> list["Node"]:
        """From the app itself down to this one."""
        return [*self.parent.path, self] if self.parent else [self]


def read_outline(path: Path) -> list[Node]:
    apps: list[Node] = []
    stack: list[tuple[int, Node]] = []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        text, depth = line.strip(), len(line) - len(line.lstrip())
        if text.startswith("@ "):
            apps.append(Node("app", text[2:]))
            stack = [(-1, apps[-1])]
        elif text:
            while stack[-1][0] >= depth:
                stack.pop()
            try:
                if node := _add(stack[-1][1], text):
                    stack.append((depth, node))
            except ValueError as error:
                raise ValueError(f"{path.name}, line {number}: {error}") from None
    return apps


def _add(parent: Node, text: str) -> Node | None:
    if text.startswith("{"):
        goal, _, option = text.partition(" => ")
        if option and option not in parent.options:
            raise ValueError(f"{parent.label} has no option {option}")
        parent.goals.append((goal, option))
        return None
    text, _, help_text = text.partition(" ~ ")
    text, _, options = text.partition(" = ")
    role, _, label = text.partition(" ")
    if role not in _ROLES or parent.role not in ("app", *_OPENERS):
        raise ValueError(f"no {role} can stand under a {parent.role}")
    parent.children.append(Node(role, label, help_text, entries(options), parent))
    return parent.children[-1]


def read_outlines(folder: Path) -> list[Node]:
    return [app for path in sorted((folder / "outlines").glob("*.txt")) for app in read_outline(path)]
