"""Walks an app by its harmless links and menus, and adds what it sees to the app's graph."""

from collections import Counter
from random import Random

from tabhand.decision.builtin import eligibility
from tabhand.decision.builtin.controls import View
from tabhand.lab.errands import running
from tabhand.lab.graphs.graph import Graph, Moment
from tabhand.lab.puppet import puppet_browser
from tabhand.protocol.actions import Action
from tabhand.scratch.cards import approve_run

_WALKS = 4


def crawl(name: str, steps: int) -> Graph:
    graph, random, tried = Graph.of(name), Random(0), Counter[str]()
    with running(name) as app, puppet_browser() as puppet:
        page = puppet.open("about:blank")
        app.log_in(page)
        for task in random.sample(app.tasks, _WALKS):
            app.open(page, task)
            with puppet.begin(page, cards=approve_run) as run:
                moments = [Moment(page=run.observe([]))]
                for _ in range(steps // _WALKS):
                    table = moments[-1].page
                    links = [c for c in eligibility.leading(View(table)) if c.element.risk == "harmless"]
                    # A list's rows all lead to one kind of page.
                    keys = {c: f"rows {table.title}" if c.row and c.row.cells else c.label for c in links}
                    link = min(links, key=lambda c: tried[keys[c]] + random.random(), default=None)
                    if link is None:
                        action = Action(operation="press", value="Escape")
                    else:
                        action = Action(operation="click", index=link.element.index)
                        tried[keys[link]] += 1
                    effects = run.act(table.table, [action]).effects
                    moments.append(
                        Moment(page=run.observe([]), actions=[action][: len(effects)], effects=effects)
                    )
                    if not moments[-1].page.url.startswith(app.url):
                        del moments[-1]
                        break
            graph.add(moments)
    graph.save(name)
    return graph
