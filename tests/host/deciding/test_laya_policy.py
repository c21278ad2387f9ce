import json
import math
from dataclasses import replace

import pytest
from support.deciding import one_step, page_of, textbox
from support.systemone import Scripted
from tabhand.agent.interfaces import Situation, Taken
from tabhand.decision.laya.asking import Laya
from tabhand.decision.laya.formats import V5, V32B
from tabhand.decision.laya.policy import LayaPolicy
from tabhand.decision.laya.systemone import UnanswerableError, watched
from tabhand.decision.laya.tokens import Budget, estimate, instruction_text, option_text
from tabhand.decision.laya.wording import OWN
from tabhand.protocol.actions import Action, Effect

SIZES = {"role": "combobox", "operations": ["select"], "options": [{"label": "Small"}, {"label": "Large"}]}
PAGE = page_of("Cancel", textbox("City"), "Book", {**SIZES, "name": "Bed"}, {**SIZES, "name": "Room"})


def policy(backend, format=V5, **fields):
    return LayaPolicy(Laya(watched(backend), format, OWN, Budget(estimate), **fields))


def names(backend):
    return [list(questions) for _, questions in backend.asked]


def test_a_step_records_laya_and_the_product_of_its_answers():
    backend = Scripted("CLICK", "Book")
    result, actions = one_step("Book it", PAGE, policy(backend))
    assert actions == [Action(operation="click", index=3)]
    assert (result.steps[0].decided_by, result.steps[0].probability) == ("laya", pytest.approx(0.81))


@pytest.mark.parametrize(
    ("operation", "asked"),
    [
        ("CLICK", [["operation"], ["click_target"]]),
        ("TYPE_TEXT", [["operation"]]),  # Its only target needs no question.
        ("DONE", [["operation"]]),
    ],
)
def test_only_questions_whose_answers_are_used_are_asked(operation, asked):
    backend = Scripted(operation)
    policy(backend).choose(Situation("Go", PAGE))
    assert names(backend) == asked


def test_an_endpoint_gets_one_request_a_step():
    backend = Scripted("CLICK")
    policy(backend, ask_ahead=True).choose(Situation("Go", PAGE))
    assert names(backend) == [["operation", "click_target", "type_text_target", "select_target"]]


def test_v32b_picks_a_select_and_then_one_of_its_own_options():
    backend = Scripted("SELECT", "Room", "Large")
    decision = policy(backend, V32B).choose(Situation("A large room", PAGE))
    assert decision.moves[0].action == Action(operation="select", index=5, value="Large")
    assert list(backend.asked[-1][1]["select_option"]["criteria"]) == ["5:1", "5:2"]


def test_text_comes_from_the_goal_or_else_from_the_user():
    assert one_step('Set City to "Oslo"', PAGE, policy(Scripted("TYPE_TEXT")))[1][0].value == "Oslo"
    assert one_step("Press Book", PAGE, policy(Scripted("TYPE_TEXT")), told="Bergen")[1][0].value == "Bergen"
    result, actions = one_step("Press Book", PAGE, policy(Scripted("TYPE_TEXT")))
    assert (result.status, actions) == ("needs_user", [])


@pytest.mark.parametrize(("operation", "status"), [("DONE", "unverified"), ("BLOCKED", "blocked")])
def test_done_is_only_a_claim_and_blocked_ends_the_run(operation, status):
    result, actions = one_step("Go", PAGE, policy(Scripted(operation)))
    assert (result.status, actions) == (status, [])


def with_odds(change):
    return lambda a: {**a, "probabilities": {key: change(p) for key, p in a["probabilities"].items()}}


FAULTS = {
    "nan": with_odds(lambda p: math.nan),
    "infinity": with_odds(lambda p: math.inf),
    "text": with_odds(str),
    "wrong sum": with_odds(lambda p: p / 2),
    "not the argmax": lambda a: {**a, "choice": min(a["probabilities"], key=a["probabilities"].get)},
    "unoffered choice": lambda a: {**a, "choice": "999"},
    "unoffered key": lambda a: {**a, "probabilities": {**a["probabilities"], "999": 0}},
    "no answer": lambda a: None,
    "a list": lambda a: {"choice": [1], "probabilities": [1]},
}
WIDE = page_of(*[f"Seat {n}" for n in range(50)])
WIDE_GOAL = " ".join(f"seat {n}" for n in range(50))


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("call", [1, 2, 3, 5], ids=["operation", "first chunk", "second chunk", "final"])
def test_an_invalid_answer_causes_no_action(fault, call):
    backend = Scripted("CLICK", spoil=lambda _, a: FAULTS[fault](a) if len(backend.asked) == call else a)
    result, actions = one_step(WIDE_GOAL, WIDE, policy(backend, V32B))
    assert (result.status, actions) == ("error", [])
    assert "refused" in result.reason


def test_a_wide_question_is_dealt_round_robin_and_multiplied():
    backend = Scripted("CLICK", "Seat 31 ")
    move = policy(backend, V32B).choose(Situation(WIDE_GOAL, WIDE)).moves[0]
    *chunks, final = [list(q["click_target"]["criteria"]) for _, q in backend.asked[1:]]
    assert chunks == [[str(n) for n in range(start, 51, 3)] for start in (1, 2, 3)]
    assert final == ["1", "32", "3"]
    odds = move.choices[1].probabilities
    assert (move.action.index, odds["32"], odds["1"]) == (32, pytest.approx(0.81), pytest.approx(0.045))


def long_run(text):
    page = page_of(*[f"A button with quite a long label, number {n}" for n in range(60)], text="語" * 1200)
    action = Action(operation="type", index=1, value=text)
    return page, [Taken(action, page.elements[0], page, Effect(outcome="done"), False, "laya")] * 10


def test_page_text_and_wide_options_give_way_to_the_goal_and_history():
    backend, notices, (page, history) = Scripted("CLICK"), [], long_run("x")
    short = [replace(taken, element=taken.element.model_copy(update={"name": "Q"})) for taken in history]
    goal = "Press the right one. " * 20
    policy(backend).choose(Situation(goal, page, short, notify=notices.append))
    assert len(backend.asked) > 2
    for state, questions in backend.asked:
        [question] = questions.values()
        options = sum(1 + estimate(option_text(*item)) for item in question["criteria"].items())
        assert options + estimate(instruction_text({"goal": goal})) <= 768
        head = min(768, options + estimate(instruction_text(question["instructions"])))
        assert head + estimate(json.dumps(state, ensure_ascii=False)) <= 1020
        assert (question["instructions"]["goal"], len(state["recent_actions"])) == (goal, 10)
    assert notices == []


def test_history_that_cannot_fit_loses_its_oldest_steps_and_says_so():
    backend, notices, (page, history) = Scripted("DONE"), [], long_run("語" * 100)
    history[-1] = replace(history[-1], action=Action(operation="type", index=1, value="latest"))
    policy(backend).choose(Situation("Go", page, history, notify=notices.append))
    assert backend.asked[0][0]["recent_actions"][-1]["text"] == "latest"
    assert "earliest steps" in notices[0]


def test_a_goal_that_cannot_fit_is_refused():
    with pytest.raises(UnanswerableError, match="goal is too long"):
        policy(Scripted()).choose(Situation("word " * 799, PAGE))
