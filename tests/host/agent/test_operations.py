"""The action registry, and what reads it."""

import re
from typing import get_args

import pytest
from tabhand.agent.narration import summary
from tabhand.protocol.actions import Action
from tabhand.protocol.operations import OPERATIONS, ElementOperation, Operation
from tabhand.protocol.table import Element
from tabhand.routines.model import VERB_OPERATIONS, Verb

BOX = Element(index=1, node="1", role="textbox", name="Notes [old]")


def test_each_name_has_an_entry_that_agrees_with_its_type():
    assert list(OPERATIONS) == list(get_args(Operation))
    assert [name for name, spec in OPERATIONS.items() if spec.target != "page"] == list(
        get_args(ElementOperation)
    )


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_card_names_all_that_the_operation_takes(name):
    spec = OPERATIONS[name]
    named = {"value" if part == "word" else part for part in re.findall(r"\{(\w+)\}", spec.card)}
    assert named == ({spec.needs} - {"nothing"}) | ({"target"} if spec.target != "page" else set())


def test_routines_have_a_verb_for_each_operation_and_keep_those_of_stored_files():
    assert set(VERB_OPERATIONS.values()) == set(OPERATIONS)
    stored = "click double_click hover type select drop tick untick drag upload press scroll open back reload"
    assert {*stored.split(), "wait", "pause", "check", "each"} <= set(get_args(Verb))


@pytest.mark.parametrize(
    ("action", "element", "told"),
    [
        (Action(operation="double_click"), BOX, "Double-clicked “Notes [old]”"),
        (
            Action(operation="type", value="{target}", enter=True),
            BOX,
            "Typed “{target}” into “Notes [old]” and pressed Enter",
        ),
        (Action(operation="press", value="["), BOX, "Pressed [ in “Notes [old]”"),
        (Action(operation="scroll", value="down"), None, "Scrolled down"),
        (Action(operation="back"), None, "Went back"),
    ],
)
def test_a_step_is_told_in_the_registrys_words_and_the_pages_text_stays_text(action, element, told):
    assert summary(action, element) == told
