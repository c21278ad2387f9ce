"""Pages, and the real loop around a policy, without a browser."""

from threading import Event

from tabhand.agent.interfaces import Verdict
from tabhand.agent.loop import Budget, run_goal
from tabhand.protocol.actions import ActResult, Answer, Effect
from tabhand.protocol.table import Element, Page


def page_of(*controls, **fields):
    """A string stands for a button."""
    entries = [{"name": control} if isinstance(control, str) else control for control in controls]
    elements = [
        Element(**{"index": index, "role": "button", "operations": ["click"], **entry})
        for index, entry in enumerate(entries, 1)
    ]
    return Page(**{"table": "t", "url": "https://hotel.example/", "elements": elements, **fields})


def textbox(name, **fields):
    return {"role": "textbox", "name": name, "operations": ["click", "type", "press"], **fields}


class _Tab:
    """A tab that approves everything, a judge that objects to nothing, and a listener that ignores it all."""

    def __init__(self, page, told):
        self.page, self.told, self.actions = page, told, []

    def observe(self, words):
        return self.page

    def act(self, table, actions):
        self.actions += actions
        return ActResult(verdict="acted", effects=[Effect(outcome="done", changed=True) for _ in actions])

    def ask(self, question):
        return Answer(verdict="answered" if self.told else "unanswered", text=self.told)

    def verdict(self, situation):
        return Verdict("unverified", "No proof.")

    def objection(self, situation, action):
        return None

    def step(self, step):
        pass

    def notice(self, text):
        pass


def one_step(goal, page, policy, stop=None, told=None):
    """The run's result, and the actions that reached the tab."""
    tab = _Tab(page, told)
    return run_goal(goal, tab, policy, tab, tab, stop or Event(), Budget(steps=1)), tab.actions
