"""The shipped model's first step on pages that once misled it."""

import pytest
from support.deciding import one_step, page_of, textbox
from tabhand.agent.handover import for_login
from tabhand.decision.builtin.policy import BuiltinPolicy
from tabhand.protocol.table import Row


def link(name, path, **fields):
    return {"role": "link", "name": name, "href": f"https://hotel.example/{path}", **fields}


def listing(*titles, beside=()):
    controls = [
        {**control, "row": number}
        for number, title in enumerate(titles)
        for control in (link(title, f"item/{number}"), {"name": "Delete"})
    ]
    rows = [Row(id=n, group=0, position=n + 1, count=len(titles), text=t) for n, t in enumerate(titles)]
    return page_of(*controls, *beside, rows=rows)


def first(builtin, goal, page):
    """The element that is acted on first, if any is."""
    _, actions = one_step(goal, page, BuiltinPolicy(goal, builtin))
    return page.element(actions[0].index) if actions else None


@pytest.mark.parametrize("name", ["carla dunn", "carla diaz"])
def test_one_given_name_never_stands_for_another(builtin, name):
    page = listing("Carol Diaz", "Tomas Berg", "Priya Nair")
    assert first(builtin, "delete carol diaz", page) is page.elements[1]
    assert first(builtin, f"delete {name}", page) is not page.elements[1]


def test_a_kind_in_the_plural_is_no_part_of_a_records_name(builtin):
    page = listing("Saved articles", "Lentil soup in an hour", "Why cats purr", "Pruning roses", "Bus news")
    assert first(builtin, "open the lentil soup article", page).row == 1


def test_a_plus_sign_marks_the_way_to_a_new_record(builtin):
    page = page_of(link("Only public links", "public"), link("Zap", "add-zap", hint="plus"))
    assert first(builtin, "add a link called Oars", page).name == "Zap"


def test_a_tags_remover_is_no_place(builtin):
    page = page_of({"name": "Regatta", "hint": "remove"}, link("Regatta 4", "regatta", hint="list"))
    assert first(builtin, "in Regatta, print the timetable", page).href


def test_the_search_for_a_way_tries_no_deletion(builtin):
    page = page_of(link("Delete profile", "profile/delete", risk="consequential"))
    assert first(builtin, "set my profile name to Kit", page) is None


def test_a_count_goes_into_the_field_for_numbers(builtin):
    page = page_of(textbox("Copies path"), textbox("Keep copies", input_type="number", value="5"))
    assert first(builtin, "keep 12 copies", page).name == "Keep copies"


def test_settings_with_a_key_among_them_are_no_login():
    key = textbox("API key", secret=True, operations=[])
    switches = [{"role": "checkbox", "name": f"Switch {n}", "checked": False} for n in range(4)]
    assert for_login(page_of(key, *switches[:1]))
    assert for_login(page_of(key, *switches)) is None


@pytest.mark.parametrize(("typed", "label"), [("suche", "Search"), ("beitrag", "Post")])
def test_a_german_noun_is_understood_without_its_capital(builtin, typed, label):
    assert builtin.reader("öffne bitte die Einstellungen").meaning.plain(typed, label) > 0.8
