"""What a language model's answer may make of a goal."""

import json
import tomllib
from pathlib import Path

import pytest
from tabhand import writer
from tabhand.intent.wording import reading_of
from tabhand.language.marking import schema_for, tree_of

GOAL = 'give "Big lamp" to Ines, don\'t notify'
GIVE = {
    "words": 'give "Big lamp" to Ines',
    "act": "set",
    "control": "give",
    "record": "Big lamp",
    "value": "Ines",
}
BAN = {"words": "don't notify", "act": "no", "control": "notify"}
EXAMPLES = tomllib.loads(Path(writer.__file__).with_name("parsing.toml").read_text("utf-8"))["examples"]


def read(*clauses, goal=GOAL):
    return tree_of(json.dumps({"clauses": clauses}), goal)


def test_clauses_of_the_goals_own_words_become_its_tree():
    goal = read(GIVE, BAN)
    assert goal.forbidden
    assert all(word in reading_of(goal) for word in ("Big lamp", "Ines", "notify"))


@pytest.mark.parametrize(
    ("clauses", "flaw"),
    [
        ([GIVE | {"value": "Mallory"}, BAN], "is not there"),
        ([GIVE | {"value": "Ine"}, BAN], "is not there"),
        ([GIVE | {"value": "notify"}, BAN], "is not there"),
        ([GIVE | {"record": "Ines"}, BAN], "is not there"),
        ([GIVE], "is left out"),
        ([BAN, GIVE], "is left out"),
        ([GIVE, BAN, BAN], "is not there"),
        ([GIVE | {"act": "pay"}, BAN], "is no act"),
        ([GIVE | {"url": "x"}, BAN], "Extra inputs"),
        ([], "at least 1"),
    ],
)
def test_an_answer_that_adds_drops_or_reorders_words_is_refused(clauses, flaw):
    with pytest.raises(ValueError, match=flaw):
        read(*clauses)


@pytest.mark.parametrize("goal", EXAMPLES)
def test_each_example_of_the_prompt_fits_its_schema_and_is_a_tree(goal):
    runs = schema_for(goal)["$defs"]["run"]["enum"]
    assert all(run in goal for run in runs)
    assert all(clause["words"] in runs for clause in EXAMPLES[goal])
    assert read(*EXAMPLES[goal], goal=goal).root
