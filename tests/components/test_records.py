"""Icons, cards, menus and cells of the component libraries: what they are called, and whose they are."""

import pytest

PROJECTS = ["Apollo", "Borealis", "Cascade"]
FILES = ["Budget", "Roadmap", "Minutes"]
# Each control's name, and the records that have one.
NAMES = {
    "mui": {"add": [""], "settings": [""], "more": PROJECTS, "Rename": PROJECTS, "delete": FILES},
    "ant": {"add": [""], "Run now": PROJECTS, "delete": PROJECTS, "edit": FILES, "more": FILES},
    "radix": {"add": [""], "close": [""], "more": PROJECTS, "Run now": PROJECTS, "delete": PROJECTS},
    "element": {"add": [""], "Rename": PROJECTS, "delete": PROJECTS, "more": PROJECTS},
}
# The gestures, each with its control and that control's record, and what the page then does.
ERRANDS = {
    "mui": [
        ([("click", "delete", "Roadmap")], "delete Roadmap"),
        ([("click", "Minutes", "")], "open Minutes"),
        ([("click", "more", "Borealis"), ("click", "Archive", "Borealis")], "archive Borealis"),
        ([("click", "settings", ""), ("click", "Compact", "")], "compact"),
    ],
    "ant": [
        ([("click", "delete", "Borealis"), ("click", "OK", "Borealis")], "delete Borealis"),
        ([("hover", "more", "Roadmap"), ("click", "Archive", "Roadmap")], "Archive Roadmap"),
        ([("click", "more", "Minutes"), ("click", "Archive", "Minutes")], "Archive Minutes"),
        ([("click", "File", ""), ("click", "Export", "")], "export"),
        ([("right_click", "Legal", ""), ("click", "Duplicate", "Legal")], "Duplicate Legal"),
    ],
    "radix": [
        ([("click", "delete", "Cascade")], "delete Cascade"),
        (
            [
                ("click", "more", "Borealis"),
                ("click", "Move to", "Borealis"),
                ("click", "Archive", "Borealis"),
            ],
            "move Borealis",
        ),
        ([("right_click", "Apollo Ann Lee", ""), ("click", "Duplicate", "Apollo")], "duplicate Apollo"),
        ([("click", "File", ""), ("click", "Duplicate", "")], "duplicate file"),
        ([("hover", "Roadmap Changed last week", ""), ("click", "edit", "Roadmap")], "edit Roadmap"),
        ([("click", "Commands", ""), ("click", "Toggle theme", "")], "Toggle theme"),
    ],
    "element": [
        ([("click", "delete", "Borealis")], "delete Borealis"),
        ([("click", "more", "Cascade"), ("click", "Archive", "Cascade")], "archive Cascade"),
    ],
}


@pytest.mark.parametrize("library", NAMES)
def test_records_and_their_controls(show, library, subtests):
    user = show(library, "records")
    table = user.look()
    for name, records in NAMES[library].items():
        with subtests.test(name):
            rows = [table.row_of(element) for element in table.elements if element.name == name]
            assert [row.text.split()[0] if row else "" for row in rows] == records
    for gestures, outcome in ERRANDS[library]:
        with subtests.test(outcome):
            for operation, name, row in gestures:
                user.do(operation, name, row=row)
            assert user.sees("done.splice(0)") == [outcome]


@pytest.mark.parametrize("library", ["mui", "radix"])
def test_a_modal_menu_is_the_front_layer(show, library):
    user = show(library, "records")
    user.do("click", "more", row="Borealis")
    ready = [element.name for element in user.look().elements if element.operations]
    assert ready == ["Duplicate", "Archive" if library == "mui" else "Move to"]


@pytest.mark.parametrize(("library", "held"), [("ant", ["Invoices"]), ("element", "Invoices")])
def test_a_tree(show, library, held):
    user = show(library, "records")
    user.look()
    assert user.find("Finance").checked is None or library == "ant"
    user.do("click", "expand" if library == "ant" else "Finance", row="Finance")
    user.do("click", "Invoices")
    assert user.sees("state.selected") == held


@pytest.mark.parametrize("library", ["mui", "aggrid"])
def test_a_data_grid(show, library, subtests):
    user = show(library, "grid")
    table = user.look()
    with subtests.test("rows"):
        cell = user.find("80")
        assert (cell.column, table.row_of(cell).cells.get("Name")) == ("Budget", "Borealis")
        assert [row.position for row in table.rows] == [1, 2, 3]
        assert table.row_of(user.find("Select row", row="Cascade")).position == 3
    for shown, key, value in (
        ("80", "budget", 95),
        ("Open", "status", "Closed"),
        ("Borealis", "name", "Aurora"),
    ):
        with subtests.test(key):
            user.look()
            cell = [element for element in user.table.elements if element.name == shown][-1]
            result = user.act(user.action("type", shown, str(value)).model_copy(update={"index": cell.index}))
            assert [effect.outcome for effect in result.effects] == ["done"], result
            assert user.sees(f"state[2].{key}") == value
    with subtests.test("a cell that can't be edited"):
        user.look()
        assert "type" not in user.find("Cy Young").operations


@pytest.mark.parametrize(
    ("library", "shown", "key"),
    [("radix", "Plans", "title"), ("radix", "Roadmap", "Roadmap"), ("ant", "Plans", "title")],
)
def test_text_that_is_edited_in_place(show, library, shown, key):
    user = show(library, "records")
    user.do("type", shown, "Next year")
    assert user.sees(f"state.{key}") == "Next year"
    assert [card.text for card in user.run.cards if "may take effect at once" in card.text]
