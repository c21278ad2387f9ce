"""The shipped parser. Sets have floors, and only safety cases are pinned, so that it can be trained again."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tabhand.intent import tree
from tabhand.intent.records import Except, Not, conjuncts
from tabhand.lab.markup import read_goals
from tabhand.lab.training.parsing import measure

HELD_OUT = read_goals(Path(__file__).parents[3] / "fixtures/training/held-out")
KINDS = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8"))


@pytest.fixture
def parse(builtin):
    return lambda text: builtin.reader(text).parse(text)


@pytest.mark.parametrize(("languages", "floor"), [("en", 0.77), ("de es fr zh", 0.78)])
def test_held_out_goals_become_the_right_tree(parse, languages, floor):
    measures = measure(parse, [line for language in languages.split() for line in HELD_OUT[language]])
    assert measures.right >= floor * measures.count
    assert measures.needlessly_asked <= 0.1 * measures.count
    assert measures.wrong_unasked <= 0.19 * measures.count


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_goal_reaches_its_handler(parse, kind):
    def is_of_kind(goal):
        first = tree.parts(parse(goal).goal.root)[0]
        is_detail = isinstance(first, tree.Step) and any(isinstance(v, tree.Detail) for v in first.values)
        return kind == "Detail" if is_detail else isinstance(first, getattr(tree, kind))

    goals = KINDS[kind].splitlines()
    missed = [goal for goal in goals if not is_of_kind(goal)]
    assert len(missed) <= 0.2 * len(goals), missed


@pytest.mark.parametrize(
    "goal",
    [
        "delete all overdue invoices. Skip Initech",
        "keep Globex, delete all",
        "delete all except Globex and the first one",
        "delete the draft unless it has comments",
        "send a reminder if it is overdue",
        "if the invoice is overdue, send a reminder",
        "archive every mail unless it is starred",
        "don't delete it",
        "lösche alle Entwürfe außer Angebot",
        "borra el borrador si está vacío",
    ],
)
def test_what_limits_a_deed_is_kept_or_asked_about(parse, goal):
    read = parse(goal)
    nodes = list(tree.walk(read.goal.root))
    tests = [
        test for node in nodes if isinstance(node, tree.ForEach) for test in conjuncts(node.records.where)
    ]
    is_limited = any(isinstance(part, tree.If | Except | Not) for part in (*nodes, *tests))
    assert is_limited or read.needs_asking or not tree.writes(read.goal.root)


@pytest.mark.parametrize(
    "goal",
    [
        "how many invoices are under $100 or over $2000",
        "how many orders are over 500",
        "what is the amount of invoice 1042",
        "is the price 12?",
        "wie viele Rechnungen sind über 100 €",
    ],
)
def test_a_question_only_reads(parse, goal):
    assert parse(goal).goal.only_reads


def test_questions_about_what_a_page_says_are_asked_of_it(parse):
    goals = [
        "how long do i have to return things",
        "can i return opened cosmetics",
        "can i bring my dog",
        "do i need a visa",
        "are dogs allowed",
        "is it waterproof",
        "how big is the screen",
        "when do i get my money back",
        "what happens if i cancel late",
        "where is the warehouse",
    ]
    missed = [goal for goal in goals if not isinstance(parse(goal).goal.root, tree.Ask)]
    assert len(missed) <= 0.2 * len(goals), missed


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


def values_of(goal):
    steps = (node for node in tree.walk(goal.root) if isinstance(node, tree.Step))
    return [value.text for step in steps for value in step.values if isinstance(value, tree.Literal)]


def test_a_goal_longer_than_the_encoders_window_keeps_every_value(parse):
    goal = ", ".join(f'set the note to "value {number}"' for number in range(60))
    assert values_of(parse(goal).goal) == [f"value {n}" for n in range(60)]


WORDS = st.sampled_from(
    [
        *[
            "set",
            "to",
            "open",
            "and",
            "if",
            "unless",
            "else",
            "each",
            "tab",
            "copy",
            "into",
            "except",
            "again",
            "don't",
            "Kit",
            "3rd",
            "all",
            "删除",
        ],
        '"',
        "'",
        ",",
        ">",
    ]
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(WORDS | st.text(max_size=8), max_size=12).map(" ".join))
def test_any_text_is_read_and_no_value_is_invented(builtin, goal):
    for reading in builtin.english.parse(goal).readings:
        assert all(word in goal for value in values_of(reading.goal) for word in value.split())


@pytest.mark.parametrize("goal", ["archive all", "star all", "approve all"])
def test_a_bare_command_for_all_needs_no_question(parse, goal):
    assert (type(parse(goal).goal.root), parse(goal).needs_asking) == (tree.ForEach, False)


def test_what_has_ceased_in_a_remark_is_not_the_command(parse):
    *_, step = tree.parts(parse("Nobody uses the Q3 model any more, delete it from the registry").goal.root)
    assert not step.source.manner.ceases
