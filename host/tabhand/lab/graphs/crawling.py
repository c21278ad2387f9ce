"""Walks an app by its harmless links and menus, and adds what it sees to the app's graph."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import Control, View
from tabhand.lab.errands import running
from tabhand.lab.graphs.graph import Graph, Moment
from tabhand.lab.puppet import PuppetRun, puppet_browser
from tabhand.protocol.actions import Action
from tabhand.scratch.cards import approve_run

_WALKS = 4


@dataclass
class Walk:
    """One run's pages, and the steps between them."""

    run: PuppetRun
    moments: list[Moment] = field(init=False)

    def __post_init__(self) -> None:
        self.moments = [Moment(page=self.run.observe([]))]

    @property
    def view(self) -> View:
        return View(self.moments[-1].page)

    def take(self, action: Action) -> None:
        result = self.run.act(self.moments[-1].page.table, [action])
        self.moments.append(
            Moment(
                page=self.run.observe([]),
                actions=[action][: len(result.effects)],
                effects=result.effects,
                consequential=result.consequential,
            )
        )

    def wander(self, links: Sequence[Control], tried: Counter[str], random: Random) -> None:
        """Follows the link that has been followed least."""
        title = self.moments[-1].page.title
        # A list's rows all lead to one kind of page.
        keys = {c: f"rows {title}" if c.row and c.row.cells else c.label for c in links}
        link = min(links, key=lambda c: tried[keys[c]] + random.random(), default=None)
        if link is None:
            return self.take(Action(operation="press", value="Escape"))
        tried[keys[link]] += 1
        return self.take(Action(operation="click", index=link.element.index))


def crawl(name: str, steps: int) -> Graph:
    graph, random, tried = Graph.of(name), Random(0), Counter[str]()
    with running(name) as app, puppet_browser() as puppet:
        page = puppet.open("about:blank")
        app.log_in(page)
        for task in random.sample(app.tasks, _WALKS):
            app.open(page, task)
            with puppet.begin(page, cards=approve_run) as run:
                walk = Walk(run)
                for _ in range(steps // _WALKS):
                    links = [c for c in eligibility.leading(walk.view) if c.element.risk == "harmless"]
                    walk.wander(links, tried, random)
                    if not walk.moments[-1].page.url.startswith(app.url):
                        del walk.moments[-1]
                        break
            graph.add(walk.moments)
    graph.save(name)
    return graph
