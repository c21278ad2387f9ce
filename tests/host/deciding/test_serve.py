"""`tabhand serve` with the built-in model. tests/laya serves real checkpoints."""

import json
import math

import httpx2
import pytest
import typesafe_sdk
from pydantic import ValidationError
from support.commands import complaint, tabhand
from support.deciding import one_step, page_of, textbox
from support.systemone import Scripted, jev_step, served
from tabhand.apps.http import zstd
from tabhand.decision import browser_step
from tabhand.decision.api import ChoiceQuestion, Model
from tabhand.decision.deciders import Deciders
from tabhand.decision.laya.endpoint import Endpoint
from tabhand.decision.laya.formats import V3, V5
from tabhand.decision.requests import MAX_BYTES
from tabhand.protocol.base import TabhandError
from tabhand.protocol.settings import Settings

KEY = "open-sesame"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with served("builtin", TABHAND_API_KEY=KEY, TABHAND_HOME=tmp_path_factory.mktemp("home")) as url:
        yield url


@pytest.fixture(scope="module")
def http(url):
    with httpx2.Client(
        base_url=url, headers={"Authorization": f"Bearer {KEY}"}, timeout=60, trust_env=False
    ) as client:
        yield client


@pytest.fixture
def official(url):
    with typesafe_sdk.TypeSafeClient(api_key=KEY, base_url=url, timeout=60) as client:
        yield client


@pytest.mark.parametrize(
    ("goal", "operation", "key"),
    [
        ("click Book", "CLICK", "4"),
        ("tick Pets", "CLICK", "3"),
        ('type "Oslo" into City', "TYPE_TEXT", "1"),
        ("set Room to Large", "SELECT", "2:2"),
    ],
)
def test_a_jev_step_gets_answers_that_its_client_accepts(official, goal, operation, key):
    state, questions = jev_step(goal)
    answers = official.system_one(state=state, questions=questions, model="jev-latest").choices
    assert (answers["operation"].choice, answers[f"{operation.lower()}_target"].choice) == (operation, key)
    for name, question in questions.items():
        odds = answers[name].probabilities
        assert (list(odds), sum(odds.values())) == (list(question["criteria"]), pytest.approx(1))
        assert odds[answers[name].choice] == max(odds.values())


def test_a_jev_step_with_its_history_ends(official):
    history = [{"action": "Book", "kind": "click", "text": None, "page_changed": True}]
    state, questions = jev_step("click Book", history=history)
    assert official.system_one(state=state, questions=questions).choices["operation"].choice == "DONE"


def test_a_jev_client_is_led_through_a_goal_of_several_steps(official):
    history = [{"action": "City", "kind": "fill", "text": "Oslo", "page_changed": True}]
    state, questions = jev_step('type "Oslo" into City and click Book', "Oslo", history)
    answers = official.system_one(state=state, questions=questions).choices
    assert (answers["operation"].choice, answers["click_target"].choice) == ("CLICK", "4")


def test_a_jev_step_is_converted_to_each_format():
    step = browser_step.read(*jev_step("Go", city="Oslo"))
    state, questions = step.in_format(V5)
    assert list(state) == ["fields", "page", "recent_actions"]
    assert state["fields"] == "City = 'Oslo'; Room = 'Small'; Pets: checked=false"
    assert questions["click_target"]["criteria"]["3"] == "Pets (checkbox) = 'on' checked=false"
    assert questions["select_target"]["criteria"]["2:2"] == "Room → Large"
    state, questions = step.in_format(V3)
    assert list(state) == ["page", "recent_actions"]
    assert questions["select_target"]["criteria"]["2:2"] == "[2:2] Room → Large (combobox) = 'Small'"


@pytest.mark.parametrize("format", ["v3", "v5"])
def test_tabhand_can_use_its_own_server(url, format):
    Endpoint(url).remember_key(KEY)
    policy = Deciders().policy("click Book", Settings(decider="laya", model=url, endpoint_format=format))
    result, actions = one_step("click Book", page_of(textbox("City", value="Oslo"), "Cancel", "Book"), policy)
    assert (actions[0].index, result.notices) == (3, [])


def test_the_official_client_lists_models_and_understands_errors(url, official):
    assert [model.name for model in official.models.list().models] == ["builtin"]
    with pytest.raises(typesafe_sdk.TypeSafeUnprocessableEntityError, match="browser steps only"):
        official.system_one(
            state="I want a refund", questions={"angry": typesafe_sdk.Noul(instructions="Angry?")}
        )
    with pytest.raises(typesafe_sdk.TypeSafeAuthenticationError):
        typesafe_sdk.TypeSafeClient(api_key="wrong", base_url=url).models.list()


def test_a_table_gives_a_validated_index(http):
    elements = [{"role": "link", "name": "Help"}, {"index": 7, "role": "button", "name": "Book"}]
    step = http.post("/v1/table", json={"goal": "click Book", "elements": elements}).json()
    assert (step["operation"], step["index"]) == ("click", 7)
    page = page_of("Help", textbox("City")).model_dump(mode="json")
    step = http.post("/v1/table", json={"goal": 'type "Oslo" into City', "page": page}).json()
    assert (step["operation"], step["index"], step["value"]) == ("type", 2, "Oslo")


def question(**fields):
    return {"state": "s", "questions": {"q": fields}}


@pytest.mark.parametrize(
    ("path", "body", "place"),
    [
        ("systemone", "{", ""),
        ("systemone", "[" * 5000, ""),
        ("systemone", {"questions": {}}, "state"),
        ("systemone", {"state": "s", "questions": {}}, "questions"),
        (
            "systemone",
            {"state": "s", "questions": {f"q{n}": {"type": "noul"} for n in range(33)}},
            "questions",
        ),
        ("systemone", question(type="box"), "questions.q"),
        ("systemone", question(type="choice", criteria={}), "questions.q.choice.criteria"),
        ("systemone", question(type="score", criteria={"a": "b"}), "questions.q.score.criteria"),
        ("decide", {"state": "s"}, ""),
        ("decide", {"state": "s", "preset": "other"}, "preset"),
        ("table", {"goal": " ", "elements": []}, "goal"),
        ("table", {"goal": "x" * 4001, "elements": []}, "goal"),
        ("table", {"goal": "Go"}, ""),
        ("table", {"goal": "Go", "elements": [{"index": 1, "role": "link"}] * 2}, ""),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_a_422_that_names_the_place(http, path, body, place):
    response = http.post(f"/v1/{path}", content=body if isinstance(body, str) else json.dumps(body))
    detail = response.json()["detail"][0]
    assert (response.status_code, set(detail)) == (422, {"loc", "msg", "type"})
    assert ".".join(map(str, detail["loc"])) == f"body.{place}".strip(".")


@pytest.mark.parametrize(
    ("headers", "body", "status"),
    [
        ({"Host": "rebound.example"}, b"{}", 403),
        ({"Host": "localhost.example"}, b"{}", 403),
        ({"Origin": "http://localhost:3000"}, b"{}", 403),
        ({"Sec-Fetch-Site": "cross-site"}, b"{}", 403),
        ({"Authorization": ""}, b"{}", 401),
        ({"Authorization": "Bearer ключ".encode()}, b"{}", 401),
        ({}, b" " * (MAX_BYTES + 1), 413),
        ({"Content-Encoding": "zstd"}, zstd.compress(b" " * 20 * MAX_BYTES), 413),
        ({"Content-Encoding": "zstd"}, b"not compressed", 400),
        ({"Content-Encoding": "br"}, b"{}", 415),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_the_guards(http, headers, body, status):
    response = http.post("/v1/systemone", headers=headers, content=body)
    assert (response.status_code, type(response.json()["detail"])) == (status, str)
    assert "access-control-allow-origin" not in response.headers


def test_health_needs_no_key(http):
    assert http.get("/healthz", headers={"Authorization": ""}).json() == {"status": "ok"}
    assert http.get("/nowhere").status_code == 404


def test_a_taken_port_is_one_sentence(url):
    assert "Cannot listen" in complaint(tabhand("serve", "--model", "builtin", "--port", url.split(":")[-1]))


def test_a_backend_of_your_own_gets_other_questions_verbatim_and_is_checked():
    backend, asked = (
        Scripted("b"),
        {"q": ChoiceQuestion(instructions="Which?", criteria={"a": None, "b": {"x": None}})},
    )
    assert Model(backend).decide({"page": 1}, asked).answers["q"].choice == "b"
    sent = {"type": "choice", "instructions": "Which?", "criteria": {"a": None, "b": {"x": None}}}
    assert backend.asked == [({"page": 1}, {"q": sent})]
    assert Model(Scripted("CLICK", "Book")).next_step("Go", page_of("Cancel", "Book")).index == 2
    spoiled = Model(
        Scripted(spoil=lambda _, a: {**a, "probabilities": dict.fromkeys(a["probabilities"], math.nan)})
    )
    for attempt in (lambda: spoiled.decide("s", asked), lambda: spoiled.next_step("Go", page_of("A", "B"))):
        with pytest.raises(TabhandError, match="not finite"):
            attempt()
    with pytest.raises(ValidationError):
        spoiled.decide("s", {})
