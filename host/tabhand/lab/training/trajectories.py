"""Examples from whole ways through an app: of an outline, a crawl, self-play, and runs that passed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from tabhand.agent.validation import is_fill
from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import View
from tabhand.decision.builtin.features import Role
from tabhand.decision.builtin.plan import FORM_ACTS
from tabhand.decision.builtin.tasks import Task
from tabhand.lab.graphs.graph import Edge, Graph
from tabhand.lab.training.examples import Example, Generator, task_of
from tabhand.lab.training.layouts import Layout, is_state, layout_of, state_before
from tabhand.lab.training.outlines import Node
from tabhand.protocol.table import Element
from tabhand.text.words import content, coverage, same

_SAVE_WORDS = ("save", "save", "submit", "apply", "confirm", "save it", "save changes", "send", "ok")


def _indices(layout: Layout, *nodes: Node) -> frozenset[int]:
    return frozenset(index for node in nodes for index in layout.indices.get(node, ()))


def _twins(node: Node, layout: Layout) -> list[Node]:
    return [other for other in layout.indices if other is not node and same(other.label, node.label)]


class Outlined:
    """One invented app's examples."""

    def __init__(self, app: Node, random: Random) -> None:
        self._app, self._random = app, random
        self._states = list(filter(is_state, app.walk()))
        self._pages = [state for state in self._states if state.role != "button"]

    def examples(self, goals: Sequence[tuple[Node, str, str]]) -> Iterator[Example]:
        for node, goal, option in goals:
            task = task_of(goal)
            if node is self._app:
                yield from self._impossible(task)
                continue
            if node.role not in ("page", "rows", "section"):
                yield from self._at_home(node, task, option)
            yield from self._on_the_way(node, task)
            yield from self._confirming(node, task)
            yield from self._saving(node, task)

    def _example(
        self, role: Role, task: Task, layout: Layout, right: frozenset[int] = frozenset()
    ) -> Example:
        task = task if role == "way" else replace(task, record="")
        return Example(role, self._app.label, task, layout.view, indices=right, written=True)

    def _impossible(self, task: Task) -> Iterator[Example]:
        def lure(state: Node) -> float:
            return (
                max(coverage(task.gist, c.label) for c in layout_of(state).view.controls)
                if state.children
                else 0
            )

        for state in sorted(self._states, key=lure)[-2:]:
            yield self._example("control", task, layout_of(state))

    def _at_home(self, node: Node, task: Task, option: str) -> Iterator[Example]:
        layout = layout_of(state_before(node))
        example = replace(self._example("control", task, layout, _indices(layout, node)), option=option)
        if node.parent and node.parent.role == "rows":
            example = replace(example, scope=frozenset(e.index for e in layout.view.page.elements if e.row))
        elif node.parent and node.parent.role == "menu" and task.record:
            example = replace(example, scope=_indices(layout, *node.parent.children))
        yield example
        if self._random.random() < 0.25 and not _twins(node, layout):
            # The page that lacks only this one control is the hardest "none".
            kept = [e for e in layout.view.page.elements if e.index not in example.indices]
            view = View(layout.view.page.model_copy(update={"elements": kept}))
            yield replace(example, view=view, indices=frozenset(), option="")

    def _on_the_way(self, node: Node, task: Task) -> Iterator[Example]:
        random, path = self._random, node.path
        rows = next((n for n, part in enumerate(path) if part.role == "rows"), None)
        before = [part for part in path[:-1] if is_state(part)]
        for state in {random.choice(before): 0, random.choice(self._pages): 0}:
            layout = layout_of(state)
            is_inside = rows is not None and any(part in path[rows + 1 :] for part in state.path)
            if node in layout.indices or (
                rows is not None and not is_inside and not (task.record or task.kind)
            ):
                continue
            if not task.record or is_inside:
                among = layout.view.controls
                if not any(same(c.label, node.label) for c in among):
                    yield self._example("control", task, layout)
            ahead = [part for part in path if part in layout.indices and part not in state.path]
            if rows is not None and not is_inside and any(part in layout.indices for part in path[rows:]):
                continue  # the list is here, and the record scorer takes over
            asked = replace(task, record="") if is_inside else task
            leading = {c.element.index for c in eligibility.leading(layout.view)}
            right = next(
                filter(None, (_indices(layout, part) & leading for part in reversed(ahead))), frozenset()
            )
            if right and random.random() < 0.15:
                # The right way is missing, as on a page that was a dead end.
                yield replace(self._example("way", asked, layout), scope=frozenset(leading - right))
            elif right:
                yield self._example("way", asked, layout, right)

    def _confirming(self, node: Node, task: Task) -> Iterator[Example]:
        random = self._random
        if task.act == "do" and node.role == "button":
            # With no question to answer, what comes up is some other page or menu.
            layout = layout_of(node if node.children else random.choice(self._pages))
            shown = node.children or [n for n in layout.indices if not same(n.label, node.label)][-8:]
            right = _indices(layout, *(c for c in node.children if c.role in ("confirm", "save")))
            if node.children or random.random() < 0.3:
                pressed = Element(index=0, role="button", name=node.label)
                example = self._example("confirm", task, layout, right)
                yield replace(example, after=pressed, scope=_indices(layout, *shown))

    def _saving(self, node: Node, task: Task) -> Iterator[Example]:
        random = self._random
        if task.act not in FORM_ACTS or node.parent is None or random.random() < 0.65:
            return
        layout, siblings = layout_of(state_before(node)), node.parent.children
        saves = [
            s for s in (*siblings[siblings.index(node) :], *state_before(node).children) if s.role == "save"
        ]
        if not saves and any(other.role == "save" for other in layout.indices):
            return  # whether that one stores this field, the outline doesn't say
        buttons = [n for n in layout.indices if n.role == "button" and n.parent is node.parent]
        said, right = "", saves[:1]
        if saves and (draw := random.random()) < 0.5:
            said = saves[0].label.lower() if draw < 0.12 else random.choice(_SAVE_WORDS)
            if draw > 0.34 and buttons:
                right = [random.choice(buttons)]
                said = right[0].label.lower()
            if draw > 0.44:
                deeds = [n for n in self._app.walk() if n.role == "button" and not _twins(n, layout)]
                said, right = random.choice([n for n in deeds if n not in layout.indices]).label.lower(), []
        submit = Task("submit", said or task.text, said or task.gist, said, kind=task.kind, implied=not said)
        field = layout.view.page.element(min(_indices(layout, node), default=None))
        yield replace(self._example("save", submit, layout, _indices(layout, *right)), after=field)


def crawled(app: str, graph: Graph, generator: Generator, random: Random, count: int) -> Iterator[Example]:
    """Asks for a control one to three clicks away, whose label is on no page before it."""
    onward: dict[str, list[Edge]] = {}
    for edge in graph.ways():
        onward.setdefault(edge.source, []).append(edge)
    views = {state: View(page) for state, page in graph.pages.items()}
    for _ in range(count if onward else 0):
        route = [random.choice(onward[random.choice(sorted(onward))])]
        while len(route) < 3 and route[-1].target in onward and random.random() < 0.5:
            route.append(random.choice(onward[route[-1].target]))
        view, passed = views[route[0].source], [views[edge.source] for edge in route]
        # A step that an earlier page offered too makes the route longer than need be.
        if any(e.gestures[0].on(p.page).index for n, e in enumerate(route) for p in passed[:n]):
            continue
        known = {control.label for each in passed for control in each.controls}
        page = views[route[-1].target].page
        fresh = [e for e in page.elements if e.name not in known and e.row is None and content(e.name)]
        goal = generator.named(app, View(page.model_copy(update={"elements": fresh})))
        first = view.page.element(route[0].gestures[0].on(view.page).index)
        if goal and first and not (first.row is not None and first.landmark == "main"):
            yield Example("way", app, goal.task, view, (first.name,))
            if not any(coverage(goal.task.target or goal.task.kind, label) for label in known):
                yield Example("control", app, goal.task, view)


def played(app: str, graph: Graph, generator: Generator) -> Iterator[Example]:
    """A change that the app stored, worded afterwards as the goal that would have asked for it."""
    for path in graph.plays:
        steps = [(graph.pages[e.source], e.gestures[0]) for e in path.edges if e.gestures]
        used = [(View(page), page.element(gesture.on(page).index)) for page, gesture in steps]
        typed = next(n for n, (page, gesture) in enumerate(steps) if gesture.on(page).operation == "type")
        (form, field), (last, button) = used[typed], used[-1]
        if field is None or button is None:
            continue
        for task in generator.settings(field):
            yield Example("control", app, task, form, indices=frozenset({field.index}))
            # Only the last click is sure to be needed: the ones before it wandered.
            for view, way in used[:typed][-1:]:
                if way and not any(same(field.name, c.label) for c in view.controls):
                    yield Example("control", app, task, view)
                    if way.row is None or way.landmark != "main":
                        yield Example("way", app, task, view, (way.name,))
        now = next((e for e in last.page.elements if e.node == field.node), None)
        saving = Task("submit", field.name, field.name, implied=True)
        yield Example("save", app, saving, last, indices=frozenset({button.index}), after=now, written=True)


def solved(app: str, graph: Graph) -> Iterator[Example]:
    """The buttons that saved and confirmed in runs whose change the app's own state bore out."""
    for runs in graph.runs.values():
        edges = next((run.edges for run in reversed(runs) if run.passed), [])
        for earlier, edge in pairwise(edge for edge in edges if edge.gestures):
            page, before = graph.pages[edge.source], graph.pages[earlier.source]
            action, previous = edge.gestures[0].on(page), earlier.gestures[-1].on(before)
            button, last = page.element(action.index), before.element(previous.index)
            if not (edge.wrote and button and last) or action.operation != "click" or is_fill(action, button):
                continue
            right = frozenset({button.index})
            if is_fill(previous, last):
                field = page.element(earlier.gestures[-1].on(page).index)
                task = Task("submit", last.name, last.name, implied=True)
                yield Example("save", app, task, View(page), indices=right, after=field, written=True)
            elif button.dialog is not None and last.dialog is None:
                task = Task("do", last.name, last.name, last.name)
                yield Example("confirm", app, task, View(page), indices=right, after=last, written=True)
