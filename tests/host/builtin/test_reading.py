"""Goals read by the shipped tagger."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tabhand.goals.plan import plan_of
from tabhand.goals.tokens import tokenize


def plan(builtin, goal):
    return plan_of(builtin.reader(goal).read(goal))


@pytest.mark.parametrize(
    ("goal", "tasks"),
    [
        ("search usb c hub", [("search", "usb c hub")]),
        ("qty 3, size M, then save", [("fill", "3"), ("fill", "M"), ("submit", "")]),
        ('type "thanks, got it" and send', [("fill", "thanks, got it"), ("submit", "")]),
        ("make a new shelf called Poetry", [("create", "Poetry"), ("fill", "Poetry"), ("submit", "")]),
        ("suche nach Regenjacke", [("search", "Regenjacke")]),
        ("搜索 无线耳机 然后打开第一个", [("search", "无线耳机"), ("open", "")]),
    ],
)
def test_tasks_and_their_values(builtin, goal, tasks):
    assert [(task.act, task.value) for task in plan(builtin, goal).tasks] == tasks


@pytest.mark.parametrize(
    "goal", ["answer this politely, say no but keep the door open", "summarise this page"]
)
def test_writing_is_recognised(builtin, goal):
    assert {task.act for task in plan(builtin, goal).tasks} == {"write"}


def test_a_prohibition_drops_the_implied_save(builtin):
    assert plan(builtin, "change the nickname to Kit").tasks[-1].act == "submit"
    held = plan(builtin, "change the nickname to Kit but don't save")
    assert [task.act for task in held.tasks if task.act == "submit"] == []
    assert held.forbidden == ("save",)


@pytest.mark.parametrize(
    ("goal", "english"),
    [
        ('set the title to "Bonjour tout le monde"', True),
        ("log out", True),
        ("abre la última factura", False),
        ("保存", False),
    ],
)
def test_language(builtin, goal, english):
    assert builtin.is_english(goal) == english


def test_a_goal_longer_than_the_encoders_window_keeps_every_value(builtin):
    goal = ", ".join(f'set the note to "value {number}"' for number in range(60))
    assert [task.value for task in plan(builtin, goal).tasks if task.value] == [
        f"value {n}" for n in range(60)
    ]


WORDS = st.sampled_from(
    ["set", "to", "open", "and", '"', "'", ",", "don't", "Kit", "3rd", "删除", "all", ">"]
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(WORDS | st.text(max_size=8), max_size=12).map(" ".join))
def test_any_text_is_read_and_no_value_is_invented(builtin, goal):
    clauses = builtin.english.read(goal)
    assert bool(clauses) == bool(tokenize(goal))
    assert all(span.text in goal for clause in clauses for span in clause.spans)
    assert all(word in goal for task in plan_of(clauses).tasks for word in task.value.split())
