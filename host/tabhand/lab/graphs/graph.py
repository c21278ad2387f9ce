"""The states of one app that have been seen, the steps between them, and how each errand's runs ended."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from tabhand.agent.validation import is_fill
from tabhand.lab.errands import APPS_HOME
from tabhand.protocol.actions import Action, Effect
from tabhand.protocol.table import Page

GRAPHS = APPS_HOME / "graphs"


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _undated(text: str) -> str:
    """Clocks and counters differ between two visits to one state."""
    return re.sub(r"\d+", "", text)


def canonical(page: Page) -> Page:
    """Names each node by what it is, so that pages from different runs can follow one another."""
    rows, seen, elements = {row.id: row for row in page.rows}, Counter[str](), []
    for element in page.elements:
        row = rows.get(element.row) if element.row is not None else None
        key = _digest(element.role, _undated(element.name), element.dialog, row and row.position)
        seen[key] += 1
        elements.append(element.model_copy(update={"node": f"{key}-{seen[key]}"}))
    return page.model_copy(update={"elements": elements})


def state_of(page: Page) -> str:
    controls = [(e.node, _undated(e.value or ""), e.checked, e.expanded, e.state) for e in page.elements]
    return _digest(page.url, [e.value for e in page.elements if e.focused], controls)


class Gesture(BaseModel, frozen=True):
    """An action, with its element's node in place of an index."""

    node: str
    action: str

    @classmethod
    def of(cls, page: Page, action: Action) -> "Gesture":
        element = page.element(action.index)
        said = action.model_dump_json(exclude={"index", "to_index"}, exclude_defaults=True)
        return cls(node=element.node if element else "", action=said)

    def on(self, page: Page) -> Action:
        index = next((e.index for e in page.elements if e.node == self.node), None)
        return Action.model_validate_json(self.action).model_copy(update={"index": index})


class Edge(BaseModel):
    source: str
    gestures: list[Gesture]
    """None where the page changed by itself."""
    effects: list[Effect]
    consequential: bool = False
    target: str

    @property
    def wrote(self) -> bool:
        return self.consequential and any(effect.wrote for effect in self.effects)


class Path(BaseModel):
    start: str
    edges: list[Edge]
    passed: bool

    @property
    def end(self) -> str:
        return self.edges[-1].target if self.edges else self.start


class Moment(BaseModel):
    """A page, and the steps that led to it from the one before."""

    page: Page
    actions: list[Action] = []
    effects: list[Effect] = []
    consequential: bool = False


class Graph(BaseModel):
    version: Literal[1] = 1
    pages: dict[str, Page] = {}
    edges: list[Edge] = []
    runs: dict[str, list[Path]] = {}
    """By task, the latest last."""
    plays: list[Path] = []
    """Ways to a field, a value typed there, and the button after which the app had stored it."""

    @classmethod
    def of(cls, app: str) -> "Graph":
        path = GRAPHS / f"{app}.json"
        return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()

    def save(self, app: str) -> None:
        GRAPHS.mkdir(parents=True, exist_ok=True)
        (GRAPHS / f"{app}.json").write_text(self.model_dump_json(exclude_defaults=True), "utf-8")

    def add(self, moments: Sequence[Moment]) -> Path:
        edges: list[Edge] = []
        pages = [canonical(moment.page) for moment in moments]
        states = list(map(state_of, pages))
        for number, moment in enumerate(moments):
            self.pages[states[number]] = pages[number]
            if number and (moment.actions or states[number] != states[number - 1]):
                page = pages[number - 1]
                edges.append(
                    Edge(
                        source=states[number - 1],
                        gestures=[Gesture.of(page, action) for action in moment.actions],
                        effects=moment.effects,
                        consequential=moment.consequential,
                        target=states[number],
                    )
                )
        again = {(edge.source, *edge.gestures) for edge in edges}
        self.edges = [*(edge for edge in self.edges if (edge.source, *edge.gestures) not in again), *edges]
        return Path(start=states[0], edges=edges, passed=False)

    def ways(self) -> Iterator[Edge]:
        """The clicks that only led somewhere."""
        for edge in self.edges:
            if len(edge.gestures) == 1 and not edge.wrote and edge.source != edge.target:
                page = self.pages[edge.source]
                action = edge.gestures[0].on(page)
                element = page.element(action.index)
                if element and action.operation == "click" and not is_fill(action, element):
                    yield edge
