"""Answers a browser step's questions with the built-in policy, which itself takes pages, not questions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tabhand.agent.interfaces import ClaimDone, Consult, Decision, Policy, Proceed, Situation, Taken
from tabhand.decision.browser_step import BrowserStep
from tabhand.decision.laya.formats import ARROW, HISTORY_LENGTH, TARGET_QUESTIONS, Control
from tabhand.decision.laya.request import KINDS, OPERATIONS
from tabhand.decision.laya.shortlist import Rank
from tabhand.decision.laya.systemone import Reply, UnanswerableError, choice_answer
from tabhand.decision.teamwork import choose_midway
from tabhand.protocol.actions import Action, Effect
from tabhand.protocol.table import Element, Option, Page

_TWIN = "Open "
_ATTEMPTS = 4


def answer(step: BrowserStep, policy: Policy, rank: Rank) -> Reply:
    if "operation" not in step.questions:
        raise UnanswerableError("The built-in model needs a step's `operation` question beside its targets.")
    page, keys = _page(step)
    situation = Situation(step.goal, page, recall(page, step.scene.history[-HISTORY_LENGTH:]))
    offered = list(step.questions["operation"]["criteria"])
    for attempt in range(_ATTEMPTS):
        decision = policy.choose(situation) if attempt else choose_midway(policy, situation)
        operation, key = _express(decision, page, keys)
        targets = step.targets.get(TARGET_QUESTIONS.get(operation, ""), {})
        if operation in offered and (key is None or key in targets):
            break
        operation, key = "BLOCKED", None
        if not isinstance(decision, Proceed):
            break
        # The caller has no word for this action, so the policy is asked for another.
        situation = replace(situation, vetoed=(*situation.vetoed, decision.moves[0].action))
    if operation not in offered:
        raise UnanswerableError("The built-in model would take none of the operations offered.")
    weight = _weight(decision)
    answers = {"operation": _favouring(dict.fromkeys(offered, 0.0), operation, weight)}
    for name, controls in step.targets.items():
        scores = dict(zip(controls, rank(step.goal, [c.label for c in controls.values()]), strict=True))
        answers[name] = _favouring(scores, key if name == TARGET_QUESTIONS.get(operation) else None, weight)
    return {"answers": answers}


def recall(page: Page, history: Iterable[Mapping[str, Any]]) -> list[Taken]:
    """Laya's `recent_actions` as history. Each page is guessed: this one, plus the element if gone."""
    operations = {kind: operation for operation, kind in KINDS.items()}
    named = {element.name: element for element in reversed(page.elements)}
    unused = 1 + max((element.index for element in page.elements), default=0)
    recalled = []
    for entry in history:
        operation = operations.get(str(entry.get("kind")), "click")
        label, _, option = str(entry.get("action") or "").partition(ARROW)
        element, then = None, page
        if operation in OPERATIONS:
            role = {"type": "textbox", "select": "combobox"}.get(operation, "button")
            element = named.get(label) or named.get(label.removeprefix(_TWIN))
            if element is None:
                fields = {"index": unused, "role": role, "name": label, "operations": [operation]}
                element = Element.model_validate(fields)
                then = page.model_copy(update={"elements": [*page.elements, element]})
        direction = "up" if "up" in label.lower() else "down"
        values = {
            "type": str(entry.get("text") or ""),
            "select": option,
            "press": "Enter",
            "scroll": direction,
        }
        action = Action.model_validate(
            {"operation": operation, "index": element and element.index, "value": values.get(operation)}
        )
        effect = Effect(outcome="done", changed=bool(entry.get("page_changed")))
        recalled.append(Taken(action, element, then, effect, False, "caller"))
    return recalled


def _page(step: BrowserStep) -> tuple[Page, dict[tuple[int, str | None], str]]:
    """The page behind the questions, and the caller's key for each element and option."""
    offers: dict[str, list[tuple[str, str, Control]]] = {}
    for operation in ("type", "select", "click"):
        for key, control in step.targets.get(TARGET_QUESTIONS[OPERATIONS[operation]], {}).items():
            offers.setdefault(key.partition(":")[0], []).append((operation, key, control))
    elements = []
    keys: dict[tuple[int, str | None], str] = {}
    operations = step.questions["operation"]["criteria"]
    for index, own_key in enumerate(sorted(offers, key=lambda key: (len(key), key)), 1):
        options = {c.label.rpartition(ARROW)[2]: key for op, key, c in offers[own_key] if op == "select"}
        keys |= {(index, None): own_key} | {(index, label): key for label, key in options.items()}
        elements.append(_element(index, offers[own_key], list(options), "PRESS_ENTER" in operations))
    page = Page(
        table="",
        url=step.scene.url,
        title=step.scene.title,
        text=step.scene.text,
        elements=elements,
        can_scroll_down="SCROLL_DOWN" in operations,
        can_scroll_up="SCROLL_UP" in operations,
    )
    return page, keys


def _element(
    index: int, offers: Sequence[tuple[str, str, Control]], labels: list[str], enter: bool
) -> Element:
    first, _, control = offers[0]
    operations = list(dict.fromkeys(operation for operation, _, _ in offers))
    options = [Option(label=label) for label in labels if label != control.value]
    if labels and control.value:
        options.insert(0, Option(label=control.value, selected=True))
    return Element.model_validate(
        {
            "index": index,
            "node": f"{control.role} {control.label.partition(ARROW)[0]} {index}",
            "role": control.role or {"type": "textbox", "select": "combobox"}.get(first, "button"),
            "name": control.label.partition(ARROW)[0] if first == "select" else control.label,
            "operations": [*operations, "press"] if enter and first == "type" else operations,
            "value": None if first == "click" else control.value,
            "options": options,
            "checked": control.checked,
            "selected": control.selected,
            "expanded": control.expanded,
        }
    )


def _express(
    decision: Decision, page: Page, keys: Mapping[tuple[int, str | None], str]
) -> tuple[str, str | None]:
    """The decision as an operation and a target's key."""
    if isinstance(decision, Consult):
        # The caller writes its own text, and has no user to ask, so the first candidate stands.
        question = decision.question
        element = page.element(next(iter(question.candidates), None))
        if element is None or question.kind == "hand_over":
            return "BLOCKED", None
        return "TYPE_TEXT" if "type" in element.operations else "CLICK", keys[element.index, None]
    if not isinstance(decision, Proceed):
        return "DONE" if isinstance(decision, ClaimDone) else "BLOCKED", None
    action = decision.moves[0].action
    if action.operation in OPERATIONS:
        option = action.value if action.operation == "select" else None
        return OPERATIONS[action.operation], keys.get((action.index or 0, option), "")
    return f"{action.operation} {action.value or ''}".strip().upper().replace(" ", "_"), None


def _weight(decision: Decision) -> float:
    """The probability that the policy's pick gets outright: over half, so that it is the argmax."""
    if isinstance(decision, Consult) or not decision.sure:
        return 0.51
    choices = decision.moves[0].choices if isinstance(decision, Proceed) else decision.choices
    return max(0.51, math.prod(choice.probabilities[choice.key] for choice in choices))


def _favouring(scores: Mapping[str, float], pick: str | None, weight: float) -> dict[str, Any]:
    top = max(scores.values())
    odds = {key: math.exp(score - top) for key, score in scores.items()}
    share = (1 if pick is None else 1 - weight) / sum(odds.values())
    return choice_answer({key: min(1.0, odd * share + weight * (key == pick)) for key, odd in odds.items()})
