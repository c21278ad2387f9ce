"""How a change is to be reversed, going by its steps and the page that followed."""

from support.deciding import page_of, textbox
from tabhand.agent.interfaces import Taken
from tabhand.execute.changes import Change
from tabhand.protocol.actions import Action, Effect
from tabhand.protocol.table import Row
from tabhand.undo.deeds import deed_of


def numbered(*controls, **fields):
    named = [{"name": each} if isinstance(each, str) else each for each in controls]
    return page_of(*({"node": f"d-{each['name']}{each.get('row', '')}", **each} for each in named), **fields)


def step(page, index, operation="click", value=None, shown=None):
    action = Action(operation=operation, index=index, value=value)
    effect = Effect(outcome="done", changed=True, value=shown or value)
    return Taken(action, page.element(index), page, effect, True, "builtin", aim="change")


def pools(size):
    rows = [
        Row(id=number, group=1, position=number, count=2, text=text)
        for number, text in enumerate((f"Exports ({size} slots)", "Imports (2 slots)"), 1)
    ]
    return numbered({"name": "Edit", "row": 1}, {"name": "Edit", "row": 2}, rows=rows)


def test_a_row_that_shows_the_changed_value_is_known_by_its_new_text():
    form = numbered(textbox("Slots", value="4", dialog="Pool"), {"name": "Save", "dialog": "Pool"})
    steps = [step(pools(4), 1), step(form, 1, "type", "9"), step(form, 2)]
    deed = deed_of(Change(steps, pools(9)))
    assert [(move.mark.row, move.old) for move in deed.moves[:2]] == [("Exports (9 slots)", None), ("", "4")]


def test_a_command_with_a_reason_is_reversed_by_its_opposite():
    form = numbered(textbox("Reason", value="", dialog="Pause"), {"name": "Pause", "dialog": "Pause"})
    deed = deed_of(Change([step(form, 1, "type", "repairs"), step(form, 2)], numbered("Resume")))
    assert (deed.kind, deed.opposite) == ("command", "resume")


def test_a_form_that_starts_something_has_no_old_values():
    form = numbered(textbox("Queue", value=""), "Start")
    assert deed_of(Change([step(form, 1, "type", "shop"), step(form, 2)], numbered("Home"))).kind == "lasting"


def test_a_copy_is_a_new_record_although_its_form_came_filled():
    form = numbered(textbox("Name", value="triage copy"), "Clone")
    deed = deed_of(Change([step(form, 1, "type", "triage-de"), step(form, 2)], numbered("Home")))
    assert (deed.kind, deed.record) == ("made", "triage-de")


def test_only_the_added_value_is_taken_out_of_a_list():
    tags = {"role": "combobox", "name": "Tags", "operations": ["select"], "multiple": True, "value": "red"}
    form = numbered(tags, "Save")
    steps = [step(form, 1, "select", "blue", "red, blue"), step(form, 2)]
    move = deed_of(Change(steps, numbered(tags | {"value": "red, blue"}, "Save"))).moves[0]
    assert (move.takes_out, move.value) == (True, "blue")
