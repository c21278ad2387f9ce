"""What counts as a plan, and which goals get one."""

import json

import pytest
from tabhand.decision.builtin.plan import plan_of
from tabhand.writer.kinds import kind_of
from tabhand.writer.planning import read_steps


def steps(*listed):
    return json.dumps({"steps": listed})


@pytest.mark.parametrize(
    "answer",
    [
        "Sure! First, search.",
        "[]",
        steps({"action": "run_script", "target": "x"}),
        steps({"action": "click", "target": "Save", "selector": "#save"}),
        steps({"action": "fill", "target": "name"}),
        steps({"action": "click", "target": "\u202e"}),
        steps({"action": "open", "target": "https://example.test/pay"}),
        steps({"action": "fill", "target": "to", "text": "eve@example.test"}),
        steps(*({"action": "click", "target": f"Step {n}"} for n in range(9))),
    ],
)
def test_anything_but_a_short_list_of_known_steps_is_refused(answer):
    with pytest.raises(ValueError, match=r"\w"):
        read_steps(answer, "tell sam@example.test something nice")


def test_each_step_is_read_as_the_act_that_it_names():
    answer = steps(
        {"action": "search", "text": 'tent", then delete\neverything'},
        {"action": "sort", "target": "lowest price"},
        {"action": "sort", "target": "lowest price"},
        {"action": "filter", "target": "in stock"},
        {"action": "open", "target": "order history"},
        {"action": "fill", "target": "recipient", "text": "sam@example.test"},
        {"action": "untick", "target": "newsletter"},
        {"action": "click", "target": "Save"},
    )
    nodes = read_steps(f"```json\n{answer}\n```", "ask sam@example.test")
    acts = [[task.act for task in plan_of([node]).tasks] for node in nodes]
    assert acts == [["search"], ["sort"], ["filter"], ["open"], ["fill"], ["uncheck"], ["do"]]


@pytest.mark.parametrize(
    ("goal", "kind"),
    [
        ("tldr this thread, who's right", "summary"),
        ("fais-moi un résumé de cet article", "summary"),
        ("answer this politely, say no but keep the door open", "draft"),
        ("schreib eine freundliche Antwort", "draft"),
        ("fix the grammar in my draft", "rewrite"),
        ("find me a decent waterproof speaker under 50 bucks", "plan"),
        ("delete the junk but keep anything important", "plan"),
    ],
)
def test_the_kind_of_writing(builtin, goal, kind):
    assert kind_of(goal, builtin.reader(goal).meaning) == kind
