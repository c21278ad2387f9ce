from collections import Counter
from random import Random

from support.apps import app
from support.club import sent
from tabhand.lab.errands import Task
from tabhand.lab.graphs.crawling import Walk
from tabhand.lab.graphs.graph import Graph
from tabhand.lab.graphs.playing import changes
from tabhand.lab.graphs.replay import replay
from tabhand.lab.graphs.rules import costs
from tabhand.lab.training import trajectories
from tabhand.lab.training.examples import Generator
from tabhand.protocol.actions import Action
from tabhand.scratch.cards import approve_run

FORM = """<label>Motto <input id=motto></label>
<button onclick="send({preview: 1})">Send a preview</button>
<button onclick="send({motto: motto.value})">Save</button>"""


def test_self_play_teaches_the_way_the_field_and_the_button_that_stored_it(puppet, site):
    site.page(app("Branding", FORM), "play/branding")
    page = puppet.open(site.page(app("Start", "Hi", "<a href=/play/branding>Branding</a>"), "play/"))
    with puppet.begin(page, cards=approve_run) as run:
        walk = Walk(run)
        assert changes(walk, Counter(), Random(0), lambda value: {"motto": value} in sent(site))
    graph = Graph()
    graph.plays.append(graph.add(walk.moments))
    taught = [
        (example.role, [control.label for control in example.view.controls if example.is_right(control)])
        for example in trajectories.played("club", graph, Generator([], ["Onward"], [], None))
    ]
    assert taught == [("control", ["Motto"]), ("control", []), ("way", ["Branding"]), ("save", ["Save"])]


def test_a_rule_costs_the_errands_that_fail_without_it(puppet, site):
    html = app(
        "Queue", """<button>Refresh</button> <button onclick="send({purged: 1})">Purge queue</button>"""
    )
    with puppet.begin(puppet.open(site.page(html))) as run:
        (walk := Walk(run)).take(Action(operation="click", index=2))
    graph = Graph()
    graph.runs["purge"] = [graph.add(walk.moments).model_copy(update={"passed": True})]
    task = Task(id="purge", tier="direct", start="/", lang="en", goal="purge the queue", reference="", js="1")
    found = {cost.rule: cost for cost in costs({"purge": lambda: replay(graph, task)[0]})}
    assert (found["picking.pick"].spoke, found["picking.pick"].lost) == (1, ["purge"])
    assert (found["picking.exactly_named"].spoke, found["picking.exactly_named"].lost) == (1, [])
    assert found["ticking.box_of"].spoke == 0
