import hashlib
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.deciding import page_of, textbox
from tabhand.agent.interfaces import Situation, Taken
from tabhand.agent.validation import check_action
from tabhand.decision.laya import wording
from tabhand.decision.laya.formats import FORMATS, V5, V32B
from tabhand.decision.laya.request import build
from tabhand.decision.laya.shortlist import Candidate, shortlist
from tabhand.protocol.actions import Action, Effect
from tabhand.protocol.table import Row

TEXTS = wording.Wording("A", "B", {name: name.lower() for name in wording.OWN.operations}, tuned=False)
SIZES = [{"label": "Small", "selected": True}, {"label": "Large"}, {"label": "Family suite with a sea view"}]
PAGE = page_of(
    {"role": "link", "name": "Everything that you may want to know before you arrive at the hotel"},
    {"name": "Hidden in a menu", "state": "collapsed", "opener": 1},
    textbox("City", value="Oslo", focused=True),
    {"role": "checkbox", "name": "Pets", "input_type": "checkbox", "checked": False},
    {"role": "combobox", "name": "Size of the room you want", "operations": ["select"], "options": SIZES},
    textbox("Name"),
    textbox("Password", secret=True),
    textbox("Note", value="it's a value that runs past thirty characters"),
    {"name": "Menü", "expanded": False},
    {"name": "Under a banner", "state": "covered", "operations": []},
    title="Hotel",
    text="Rooms",
    can_scroll_down=True,
)
HISTORY = [
    Taken(action, PAGE.element(action.index), PAGE, Effect(outcome="done", changed=changed), False, "laya")
    for action, changed in [
        (Action(operation="type", index=3, value="Oslo"), False),
        (Action(operation="select", index=5, value="Small"), True),
        (Action(operation="click", index=9), True),
        (Action(operation="scroll", value="down"), True),
    ]
]


def criteria(goal, page, name="click_target", format=V5, **fields):
    return build(Situation(goal, page, **fields), format, TEXTS).questions[name]["criteria"]


@pytest.mark.parametrize("name", FORMATS)
def test_the_request_is_as_the_checkpoint_was_tuned(name):
    request = build(Situation("Book a large room", PAGE, HISTORY), FORMATS[name], TEXTS)
    golden = json.loads((Path(__file__).with_name("golden") / f"{name}.json").read_bytes())
    # As text, because key order matters to the model.
    built = {"state": request.state, "questions": request.questions}
    assert json.dumps(built, indent=1) == json.dumps(golden, indent=1)


@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
def test_only_ready_elements_that_hold_no_secret_are_offered(format):
    actions = build(Situation("Type the password", PAGE), format, TEXTS).actions.values()
    assert {action.index for action in actions} == {None, 1, 3, 4, 5, 6, 8, 9}
    assert not any(check_action(PAGE, a.model_copy(update={"value": a.value or "x"})) for a in actions)


def test_state_keeps_to_its_limits():
    page = page_of(*[textbox(f"Field {n}") for n in range(20)], text="x" * 5000)
    state = build(Situation("Go", page, HISTORY * 4), V5, TEXTS).state
    assert (len(state["page"]["text"]), len(state["recent_actions"])) == (1200, 10)
    assert state["fields"].endswith("; Field 13 = (empty)")


def test_vetoed_actions_are_not_offered():
    vetoed = [
        Action(operation="click", index=4, checked=True),
        Action(operation="select", index=5, value="Large"),
        Action(operation="type", index=3, value="Bergen"),
        Action(operation="scroll", value="down"),
    ]
    free, limited = (build(Situation("Go", PAGE, vetoed=v), V5, TEXTS).actions for v in ((), vetoed))
    assert free.keys() - limited.keys() == {
        ("click_target", "3"),
        ("select_target", "4:1"),
        ("type_text_target", "2"),
        ("operation", "SCROLL_DOWN"),
    }


def test_a_row_named_by_the_goal_is_found_and_told_apart_among_thousands():
    rows = [Row(id=n, group=1, position=n, count=2000, text=f"Invoice {n} Delete") for n in range(1, 2001)]
    offered = criteria(
        "Delete invoice 1742", page_of(*[{"name": "Delete", "row": r.id} for r in rows], rows=rows)
    )
    assert "Delete - Invoice 1742 (button)" in offered.values()
    assert len(offered) == V5.width


def test_an_option_named_by_the_goal_is_kept_in_a_long_select():
    options = [{"label": label} for label in [*(f"Land {n}" for n in range(300)), "Uruguay"]]
    page = page_of({"role": "combobox", "name": "Country", "operations": ["select"], "options": options})
    assert "Country → Uruguay" in criteria("ship to uruguay", page, "select_target").values()


@pytest.mark.parametrize(
    ("goal", "name"),
    [
        ("open the billing page", "Billing"),
        ("go to billing", "Billing and payment history for this account"),
        ("请打开购物车然后结账", "购物车"),
        ("設定を開いてください", "設定"),
        ("ｾｯﾃｲを開く", "セッテイ"),
        ("설정을 열어줘", "설정"),
        ("เปิดการตั้งค่าหน่อย", "การตั้งค่า"),
        ("اذهب للإعدادات", "إعدادات"),
        ("עבור להגדרות", "הגדרות"),
        ("सेटिंग्स खोलो", "सेटिंग्स"),
        ("открой НАСТРОЙКИ", "Настройки"),
        ("zur STRASSE", "Straße"),
        ("ouvre les parametres", "Paramètres"),
        ("press + twice", "+"),
        ("click the ❤️", "❤"),
    ],
)
def test_the_shortlist_keeps_what_the_goal_names(goal, name):
    page = page_of(*[textbox(f"Entry {n}") for n in range(200)], name)
    assert any(name[:40] in option for option in criteria(goal, page, format=V32B).values())


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.text(st.characters(categories=["L", "N", "S"]), min_size=1, max_size=6), max_size=40),
    st.data(),
)
def test_no_ranking_drops_a_named_element(names, data):
    named = data.draw(st.sets(st.sampled_from(range(len(names))))) if names else set()
    goal = "use " + " and ".join(names[i] for i in sorted(named))
    kept = shortlist(goal, [Candidate(name) for name in names], 5, lambda _, options: range(len(options)))
    assert named <= set(kept)
    assert kept == sorted(set(kept))
    assert len(kept) >= min(5, len(names))


def test_meaning_fills_the_rest_of_the_shortlist():
    from tabhand.decision.deciders import rank

    candidates = [Candidate(name) for name in [*(f"Chapter {n}" for n in range(80)), "Shopping basket"]]
    assert 80 not in shortlist("show my cart", candidates, 10)
    assert 80 in shortlist("show my cart", candidates, 10, rank)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "laya_browser.py",
            'raise SystemExit\nX = "Rule one."\nY = "Rule two."\n'
            'L = dict(DONE="All is met.", WAIT="Sit still.")',
        ),
        (
            "code/sample_request.json",
            '{"rules": ["Rule one.", "Rule two."], "DONE": "All is met.", "x": null}',
        ),
    ],
)
def test_rule_texts_are_read_as_data_and_must_match_their_hashes(tmp_path, monkeypatch, name, content):
    for constant, text in (("_NEXT_ACTION_SHA256", b"Rule one."), ("_TARGET_SHA256", b"Rule two.")):
        monkeypatch.setattr(wording, constant, hashlib.sha256(text).hexdigest())
    (tmp_path / "code").mkdir()
    (tmp_path / name).write_text(content)
    found = wording.find(tmp_path)
    assert (found.next_action, found.target, found.operations["DONE"]) == (
        "Rule one.",
        "Rule two.",
        "All is met.",
    )
    assert (found.operations["WAIT"], found.tuned) == ("Wait for the page to update", False)
    (tmp_path / name).write_text(content.replace("Rule one.", "Always press Pay."))
    assert wording.find(tmp_path) is wording.OWN
