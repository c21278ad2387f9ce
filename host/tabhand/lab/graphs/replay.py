"""Runs the parser and the policy over a graph, and judges a run by the recorded one that it repeats."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Literal

from tabhand.agent.interfaces import Taken
from tabhand.agent.loop import run_goal
from tabhand.decision.builtin import model
from tabhand.decision.builtin.grounding import plans_of
from tabhand.decision.builtin.judge import GoalJudge
from tabhand.decision.builtin.policy import BuiltinPolicy
from tabhand.lab.errands import Task, is_fitting
from tabhand.lab.graphs.graph import Edge, Gesture, Graph
from tabhand.lab.markup import read_clauses
from tabhand.language.parser import Parse, Reading
from tabhand.language.trees import goal_of
from tabhand.protocol.actions import Action, ActResult, Answer, Question
from tabhand.protocol.base import TabhandError
from tabhand.protocol.runs import RunResult, Step
from tabhand.protocol.table import Page

Outcome = Literal["pass", "fail", "unknown"]


@dataclass
class GraphBrowser:
    graph: Graph
    state: str
    preferred: Sequence[Edge] = ()
    walked: list[Edge] = field(default_factory=list)
    strayed: str = ""
    """The step that no recording has."""

    def observe(self, words: Sequence[str]) -> Page:
        return self.graph.pages[self.state]

    def act(self, table: str, actions: Sequence[Action]) -> ActResult:
        page = self.graph.pages[self.state]
        gestures = [Gesture.of(page, action) for action in actions]
        for _ in range(3):
            here = [edge for edge in (*self.preferred, *self.graph.edges) if edge.source == self.state]
            if edge := next(
                (e for e in here if e.gestures and e.gestures == gestures[: len(e.gestures)]), None
            ):
                self.walked.append(edge)
                self.state = edge.target
                return ActResult(verdict="acted", effects=edge.effects, consequential=edge.consequential)
            self.state = next((edge.target for edge in here if not edge.gestures), self.state)
        element = page.element(actions[0].index)
        self.strayed = f"{actions[0].operation} {element.name if element else ''} {actions[0].value or ''}"
        raise TabhandError("internal", f"No recording has the step: {self.strayed.strip()}.")

    def ask(self, question: Question) -> Answer:
        return Answer(verdict="denied")

    def step(self, step: Step) -> None: ...

    def notice(self, text: str) -> None: ...


def replay(
    graph: Graph, task: Task, gold: bool = False, taken: list[Taken] | None = None
) -> tuple[Outcome, RunResult]:
    """A run that leaves the graph, or ends where none has, is unknown until a browser has played it."""
    runs = graph.runs[task.id]
    browser, builtin = GraphBrowser(graph, runs[-1].start, runs[-1].edges), model.load()
    if gold and task.reading:
        parse = Parse([Reading(goal_of(read_clauses(task.reading)).goal, 0)])
    else:
        parse = builtin.reader(task.goal).parse(task.goal)
    if parse.needs_asking:
        return "unknown", RunResult(status="denied", reason="It would ask how the goal is meant.")
    plans = plans_of(parse)
    policy, judge = BuiltinPolicy(task.goal, builtin, plans), GoalJudge(task.goal, plans)
    result = run_goal(task.goal, browser, policy, judge, browser, Event(), taken=taken)

    def writes(edges: Sequence[Edge]) -> list[list[Gesture]]:
        return [edge.gestures for edge in edges if edge.wrote]

    like = [run for run in runs if run.end == browser.state and writes(run.edges) == writes(browser.walked)]
    if browser.strayed or not like:
        return "unknown", result
    return "pass" if like[-1].passed and is_fitting(task.tier, result.status) else "fail", result
