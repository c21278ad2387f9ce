"""The loop's refusals and stop rules, with a fake browser and policy to inject the faults."""

import math
from itertools import cycle
from threading import Event

import pytest
from tabhand.agent.interfaces import Choice, ClaimDone, GiveUp, Move, Proceed, Verdict
from tabhand.agent.loop import Budget, run_goal
from tabhand.protocol.actions import Action, ActResult, Answer, Effect
from tabhand.protocol.base import MAX_GOAL_LENGTH, TabhandError
from tabhand.protocol.table import Element, Obstacle, Page

ELEMENTS = [
    Element(index=1, role="button", name="Pay", operations=["click"]),
    Element(index=2, role="textbox", name="Note", operations=["click", "type"], form=1),
    Element(index=3, role="textbox", name="Password", operations=["click", "type"], secret=True, filled=True),
    Element(index=4, role="checkbox", name="News", operations=["click"], checked=True, form=2),
    Element(index=5, role="link", name="Buried", operations=["click"], state="collapsed"),
]
PAY = Action(operation="click", index=1)
NOTE = Action(operation="type", index=2, value="hi")


class Tab:
    def __init__(
        self, verdict="acted", changed=True, consequential=False, outcome="done", obstacle=None, moving=True
    ):
        self.verdict, self.consequential, self.obstacle, self.moving = (
            verdict,
            consequential,
            obstacle,
            moving,
        )
        self.effect = Effect(outcome=outcome, changed=changed)
        self.acts, self.questions = [], []

    def observe(self, words):
        text = str(len(self.acts) * self.moving)
        return Page(table="t", url="https://site.test/", elements=ELEMENTS, text=text, obstacle=self.obstacle)

    def act(self, table, actions):
        self.acts.append(list(actions))
        effects = [self.effect] * len(actions) * (self.verdict == "acted")
        return ActResult(verdict=self.verdict, consequential=self.consequential, effects=effects)

    def ask(self, question):
        self.questions.append(question)
        self.obstacle = None
        return Answer(verdict="answered")

    def step(self, step):
        pass

    def notice(self, text):
        pass


class Script:
    """A policy that repeats its decisions whatever it is told, and a judge that believes it."""

    def __init__(self, *decisions):
        self.decisions = cycle(decisions)

    def choose(self, situation):
        decision = next(self.decisions)
        if isinstance(decision, Exception):
            raise decision
        return Proceed([Move(decision)], "script") if isinstance(decision, Action) else decision

    def verdict(self, situation):
        return Verdict("unverified", "No proof.")

    def objection(self, situation, action):
        return None


def run(tab, *decisions, goal="pay", stop=None, **budget):
    script = Script(*decisions)
    return run_goal(goal, tab, script, script, tab, stop or Event(), Budget(**budget))


@pytest.mark.parametrize(
    ("key", "probabilities", "cause"),
    [
        ("9", {"1": 0.9, "2": 0.1}, "not offered"),
        ("1", {"1": math.nan, "2": 0.1}, "finite"),
        ("1", {"1": math.inf, "2": 0.1}, "finite"),
        ("1", {"1": 1.2, "2": -0.2}, "finite"),
        ("1", {"1": 0.6, "2": 0.1}, "sum to one"),
        ("2", {"1": 0.9, "2": 0.1}, "most likely"),
        ("1", {"1": 1.0}, "cover exactly"),
    ],
)
def test_a_flawed_answer_causes_no_action(key, probabilities, cause):
    tab = Tab()
    result = run(tab, Proceed([Move(PAY, [Choice(key, ["1", "2"], probabilities)])], "model"))
    assert (result.status, tab.acts) == ("error", [])
    assert cause in result.reason


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([Action(operation="click", index=99)], "no element 99"),
        ([Action(operation="type", index=1, value="x")], "does not support type"),
        ([Action(operation="type", index=3, value="x")], "secret"),
        ([Action(operation="type", index=2)], "needs a value"),
        ([Action(operation="click", index=5)], "collapsed"),
        ([NOTE, PAY], "only fills"),
        ([NOTE, Action(operation="click", index=4)], "share a form"),
    ],
)
def test_an_impossible_action_is_never_proposed(actions, cause):
    tab = Tab()
    result = run(tab, Proceed([Move(action) for action in actions], "model"))
    assert (result.status, tab.acts) == ("error", [])
    assert cause in result.reason


def test_a_step_records_who_decided_and_how_surely():
    choices = [Choice("a", "ab", {"a": 0.8, "b": 0.2}), Choice("1", "12", {"1": 0.5, "2": 0.5})]
    result = run(Tab(), Proceed([Move(PAY, choices)], "model"), NOTE, ClaimDone())
    assert [(s.label, s.decided_by, s.probability) for s in result.steps] == [
        ("Pay", "model", 0.4),
        ("Note", "script", None),
    ]


def test_a_consequential_step_is_not_repeated():
    tab = Tab(consequential=True)
    result = run(tab, PAY)
    assert (result.status, tab.acts) == ("blocked", [[PAY]])


def test_a_step_that_changed_nothing_is_not_tried_again():
    tab = Tab(changed=False, moving=False)
    assert (run(tab, PAY).status, len(tab.acts)) == ("blocked", 1)


def test_a_cycle_ends():
    tab = Tab(moving=False)
    assert (run(tab, PAY, NOTE).status, len(tab.acts)) == ("blocked", 4)


def test_scrolling_back_and_forth_ends():
    tab = Tab()
    down, up = (Action(operation="scroll", value=way) for way in ("down", "up"))
    run(tab, down, up, down, down, down, down)
    assert tab.acts == [[down], [up]]


def test_a_box_that_is_as_asked_is_left_alone():
    tab = Tab()
    assert "already as asked" in run(tab, Action(operation="click", index=4, checked=True)).reason
    assert tab.acts == []


def test_budgets():
    tab = Tab()
    assert (run(tab, PAY, steps=3).status, len(tab.acts)) == ("limit", 3)
    assert run(Tab(), PAY, seconds=-1).status == "limit"


@pytest.mark.parametrize(
    ("verdict", "status"),
    [("denied", "denied"), ("unanswered", "needs_user"), ("refused", "blocked"), ("stale", "blocked")],
)
def test_a_card_that_was_not_approved_records_no_step(verdict, status):
    result = run(Tab(verdict), PAY)
    assert (result.status, result.steps) == (status, [])


def test_an_unknown_outcome_ends_the_run():
    tab = Tab(outcome="unknown")
    result = run(tab, PAY)
    assert (result.status, len(tab.acts)) == ("error", 1)
    assert "outcome is unknown" in result.reason


@pytest.mark.parametrize("kind", ["dialog", "human_check"])
def test_the_user_deals_with_an_obstacle_before_any_click(kind):
    tab = Tab(obstacle=Obstacle(kind=kind))
    run(tab, PAY, PAY, GiveUp("No more."), steps=1)
    assert [question.kind for question in tab.questions] == ["hand_over"]
    assert tab.acts == [[PAY]]


def test_stop():
    tab, stop = Tab(), Event()
    stop.set()
    assert (run(tab, PAY, stop=stop).status, tab.acts) == ("stopped", [])


@pytest.mark.parametrize(
    ("goal", "cause"), [(" \n", "empty"), ("x" * (MAX_GOAL_LENGTH + 1), "limit is 4,000")]
)
def test_a_bad_goal(goal, cause):
    result = run(Tab(), PAY, goal=goal)
    assert result.status == "error"
    assert cause in result.reason


def test_a_fault_is_a_sentence_and_its_text_stays_out_of_the_log(caplog):
    assert run(Tab(), TabhandError("tab_closed", "The tab was closed.")).reason == "The tab was closed."
    result = run(Tab(), KeyError("page text"))
    assert result.status == "error"
    assert "KeyError" in caplog.text
    assert "page text" not in caplog.text + result.reason
