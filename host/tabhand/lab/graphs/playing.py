"""Self-play: wander to a field, change it, and keep the way if the app's own files then hold the value."""

import subprocess
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from string import ascii_lowercase

from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control, View
from tabhand.decision.builtin.pursuit.entities import is_search_box
from tabhand.decision.builtin.tasks import Task
from tabhand.execute import cues
from tabhand.lab.errands import App, running
from tabhand.lab.graphs.crawling import Walk
from tabhand.lab.graphs.graph import Graph
from tabhand.lab.puppet import puppet_browser
from tabhand.protocol.actions import Action
from tabhand.protocol.base import TabhandError
from tabhand.scratch.cards import approve_run

_DEPTH, _BUTTONS = 5, 2
_TEXT = ("text", "textarea")


def is_stored(app: App, value: str) -> bool:
    """A log also has what was only searched for, or refused."""
    search = ["grep", "-rqaF", "--exclude=*.log", value, str(app.folder)]
    return subprocess.run(search, capture_output=True).returncode == 0


def _fields(view: View) -> list[Control]:
    typed = (c for c in view.controls if c.is_field and c.element.input_type in _TEXT and c.element.name)
    return [c for c in typed if c.element.state == "ready" and not (c.is_select or c.row or is_search_box(c))]


def _buttons(view: View, field: Control, pressed: set[str]) -> list[Control]:
    """The main one first, then by nearness. No label is read: that is what the play is to teach."""
    now = next((e for e in view.page.elements if e.node == field.element.node), None)
    among = eligibility.sending(Task("submit"), view, now) if now else []
    among = [c for c in among if c.element.state == "ready" and c.element.risk == "consequential"]
    among = [c for c in among if c.element.node not in pressed and not cues.removes(c.label)]
    return sorted(among, key=lambda c: (not c.element.primary, abs(c.element.index - field.element.index)))


def changes(walk: Walk, tried: Counter[str], random: Random, is_kept: Callable[[str], bool]) -> bool:
    """Whether the walk ended in a change that was stored."""

    def key(field: Control) -> str:
        return f"field {field.label} {field.element.dialog} {field.element.section}"

    while not (fresh := [field for field in _fields(walk.view) if not tried[key(field)]]):
        if len(walk.moments) > _DEPTH:
            return False
        links = [c for c in eligibility.leading(walk.view) if c.element.risk != "consequential"]
        # The site's frame stands on every page, and forms lie beneath it.
        inner = [c for c in links if c.element.landmark in ("main", "", "menu", "toolbar")]
        walk.wander(inner if inner and walk.moments[1:] else links, tried, random)
    field, value = random.choice(fresh), "".join(random.choices(ascii_lowercase, k=10))
    tried[key(field)] += 1
    walk.take(Action(operation="type", index=field.element.index, value=value))
    pressed: set[str] = set()
    while len(pressed) < _BUTTONS and (buttons := _buttons(walk.view, field, pressed)):
        pressed.add(buttons[0].element.node)
        walk.take(Action(operation="click", index=buttons[0].element.index))
        if is_kept(value):
            return True
    return False


def play(name: str, rounds: int) -> Graph:
    graph, tried = Graph.of(name), Counter[str]()
    random = Random(len(graph.plays))
    with running(name) as app, puppet_browser() as puppet:
        page = puppet.open("about:blank")
        app.log_in(page)
        for task in random.choices(app.tasks, k=rounds):
            app.open(page, task)
            if page.locator("input[type=password]:visible").count() and app.spec.login.path in page.url:
                app.reseed(page)  # The last change was to the account.
                continue
            with suppress(TabhandError), puppet.begin(page, cards=approve_run) as run:
                is_change = changes(walk := Walk(run), tried, random, partial(is_stored, app))
                path = graph.add([moment for moment in walk.moments if moment.page.url.startswith(app.url)])
                graph.plays += [path.model_copy(update={"passed": True})] * is_change
    graph.save(name)
    return graph
