"""Reads a System One request that is a browser step, whether jev-ultrafast or Tabhand wrote it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tabhand.decision.laya.formats import TARGET_QUESTIONS, TOGGLES, Control, Format, Scene
from tabhand.decision.laya.systemone import Questions, State

_NAMES = {"operation", "select_option", *TARGET_QUESTIONS.values()}
_FLAGS = ("checked", "selected", "expanded")
_KEY_PREFIX = re.compile(r"^\[[\w:]+\]\s*")
_WRITTEN = re.compile(
    r"(?P<label>.*?)(?: \((?P<role>[a-z]+)\))?(?: = (['\"])(?P<value>.{0,120})\3)?"
    r"(?P<flags>(?: (?:checked|selected|expanded)=\w+){0,3})",
    re.DOTALL,
)
_WRITTEN_CHARS = 400


@dataclass(frozen=True)
class BrowserStep:
    goal: str
    scene: Scene
    targets: Mapping[str, Mapping[str, Control]]
    """By question and key."""
    state: Mapping[str, Any]
    questions: Questions

    def in_format(self, format: Format) -> tuple[dict[str, Any], Questions]:
        """The caller's keys and instructions stay, and so does whatever it has already written as text."""
        state = format.state(self.scene)
        if "fields" in state and isinstance(self.state.get("fields"), str):
            state["fields"] = self.state["fields"]
        questions = dict(self.questions)
        for name, controls in self.targets.items():
            criteria = {
                key: format.option(key, controls[key]) if isinstance(given, dict) else given
                for key, given in questions[name]["criteria"].items()
            }
            questions[name] = {**questions[name], "criteria": criteria}
        return state, questions


def read(state: State, questions: Questions) -> BrowserStep | None:
    """Null unless every question is one of a browser step's."""
    if not isinstance(state, Mapping) or not isinstance(page := state.get("page"), dict):
        return None
    goals = [_goal(q) if name in _NAMES and q["type"] == "choice" else None for name, q in questions.items()]
    if not all(goals):
        return None
    targets = {
        name: {key: _control(given) for key, given in question["criteria"].items()}
        for name, question in questions.items()
        if name != "operation"
    }
    fields = [_control(entry) for entry in _objects(state.get("elements")) if _is_field(entry)]
    url, title, text = (str(page.get(key) or "") for key in ("url", "title", "text"))
    scene = Scene(url, title, text, fields, _objects(state.get("recent_actions")))
    return BrowserStep(goals[0] or "", scene, targets, state, questions)


def _goal(question: Mapping[str, Any]) -> str | None:
    instructions = question.get("instructions")
    goal = instructions.get("goal") if isinstance(instructions, dict) else None
    return goal if isinstance(goal, str) else None


def _objects(value: object) -> Sequence[dict[str, Any]]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def _is_field(element: Mapping[str, Any]) -> bool:
    role, operations = element.get("role"), str(element.get("operations"))
    takes_value = role == "combobox" or "TYPE_TEXT" in operations or "SELECT" in operations
    return takes_value or (role in TOGGLES and "checked" in element)


def _control(given: object) -> Control:
    if not isinstance(given, dict):
        written = _WRITTEN.fullmatch(str(given or "")[:_WRITTEN_CHARS])
        assert written  # Every part is optional.
        given = written.groupdict() | dict(flag.split("=") for flag in written["flags"].split())
    label = _KEY_PREFIX.sub("", str(given.get("element") or given.get("label") or ""))
    value = given.get("current_value", given.get("value"))
    flags = {name: str(given[name]).lower() == "true" for name in _FLAGS if given.get(name) is not None}
    return Control(label, str(given.get("role") or ""), "" if value is None else str(value), **flags)
